const MOST_CHARS = 12;

const CUTS: ((id: string, chars: number) => string)[] = [
  (id, chars) => `${id.slice(0, chars - 1)}…`,
  (id, chars) => `…${id.slice(1 - chars)}`,
  (id, chars) => `${id.slice(0, chars / 2)}…${id.slice(1 - chars / 2)}`,
];

/** Task ids cut to fit a chip, in the first way that leaves no two alike. Chips grow until there is such a way. */
export function shortIds(ids: string[]): string[] {
  const longest = Math.max(...ids.map(({ length }) => length));
  for (let chars = MOST_CHARS; chars < longest; chars += 2) {
    for (const cut of CUTS) {
      const names = ids.map((id) => (id.length > chars ? cut(id, chars) : id));
      if (new Set(names).size === ids.length) return names;
    }
  }
  return ids;
}
