const MOST_CHARS = 14;

const CUTS: ((id: string, chars: number) => string)[] = [
  (id, chars) => `${id.slice(0, chars - 1)}…`,
  (id, chars) => `…${id.slice(1 - chars)}`,
  (id, chars) => `${id.slice(0, chars / 2)}…${id.slice(1 - chars / 2)}`,
];

/** Long task ids without the words that they all begin with, cut to fit a chip. */
export function shortIds(ids: string[]): string[] {
  const [first = ''] = ids;
  const starts = [...first.matchAll(/[-_./ ]/g)].map(({ index }) => first.slice(0, index + 1));
  const shared = starts.findLast((start) => ids.every((id) => id.startsWith(start) && id !== start)) ?? '';
  return cutToFit(ids.some(({ length }) => length > MOST_CHARS) ? ids.map((id) => id.slice(shared.length)) : ids);
}

/** In the first way that leaves no two alike. Chips grow until there is such a way. */
function cutToFit(ids: string[]): string[] {
  const longest = Math.max(...ids.map(({ length }) => length));
  for (let chars = MOST_CHARS; chars < longest; chars += 2) {
    for (const cut of CUTS) {
      const names = ids.map((id) => (id.length > chars ? cut(id, chars) : id));
      if (new Set(names).size === ids.length) return names;
    }
  }
  return ids;
}
