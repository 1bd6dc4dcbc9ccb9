// Folders in memory. Agents and checks go by a file's first line, and the person writes on its second.

export type Files = Record<string, string>;
/** Each text replaces as many lines as it has, from the top. Null deletes the file. */
export type Edits = Record<string, string | null>;

export const lineOf = (content: string | undefined, index = 0): string | undefined => content?.split('\n')[index];

export function withLines(content: string | undefined, text: string, from = 0): string {
  const lines = content?.split('\n') ?? [''];
  lines.splice(from, text.split('\n').length, text);
  return lines.join('\n');
}

export function differing(a: Files, b: Files): string[] {
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((path) => a[path] !== b[path]);
}

/** `files`, with these paths as they are in `source`. */
export function taking(files: Files, source: Partial<Files>, paths = Object.keys(source)): Files {
  const all = { ...files, ...Object.fromEntries(paths.map((path) => [path, source[path]])) };
  return Object.fromEntries(Object.entries(all).filter(([, content]) => content !== undefined));
}

/** Carries the change from `base` to `theirs` over to `ours`, line by line. A file that conflicts stays ours. */
export function merged(base: Files, ours: Files, theirs: Files): { files: Files; conflicts: string[] } {
  const results = differing(base, theirs).map((path) => [path, mergedFile(base[path], ours[path], theirs[path])]);
  return {
    files: taking(ours, Object.fromEntries(results.filter(([, content]) => content !== null))),
    conflicts: results.filter(([, content]) => content === null).map(([path]) => path),
  };
}

function mergedFile(...versions: (string | undefined)[]): string | undefined | null {
  const whole = choose(versions);
  if (whole !== null || versions.includes(undefined)) return whole;
  const lines = [0, 1].map((index) => choose(versions.map((content) => lineOf(content, index))));
  return lines.includes(null) ? null : lines.filter((line) => line !== undefined).join('\n');
}

function choose([base, ours, theirs]: (string | undefined)[]): string | undefined | null {
  if (ours === base) return theirs;
  return theirs === base || theirs === ours ? ours : null;
}
