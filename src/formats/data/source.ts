import type { Problem } from '../../core/base/errors';
import type { Fault, Path } from '../../core/contract/faults';
import type { Written } from '../../core/contract/shape';
import { readJson, startsAsJson } from './json';
import type { Spot, Tree } from './tree';
import { unwrap } from './wrapping';
import { readYaml } from './yaml';

/** YAML or JSON, with the way back from a value to its line. */
export interface Source {
  text: string;
  value: unknown;
  /** False when its syntax is broken, which leaves no value. */
  readable: boolean;
  spotAt: (path: Path) => Spot | undefined;
  /** The line of a value, or of the nearest one around it that is there. */
  lineAt: (path: Path) => number;
  written: Written;
  /** The text's own problems together with these, from the top down. */
  problemsWith: (faults: readonly Fault[]) => Problem[];
}

/** `text` has \n for line ends. */
export function readSource(text: string): Source {
  const { value, root, flaws } = readTree(text);
  const lineOf = lineFinder(text);
  const spotAt = (path: Path): Spot | undefined =>
    path.reduce<Spot | undefined>((spot, step) => spot?.children.get(step), root ?? undefined);
  const lineAt = (path: Path): number => {
    const spot = spotAt(path);
    return spot || path.length === 0 ? lineOf(spot?.at ?? 0) : lineAt(path.slice(0, -1));
  };
  return {
    text,
    value,
    readable: root !== null,
    spotAt,
    lineAt,
    written(path) {
      const spot = spotAt(path);
      return spot && text.slice(spot.start, spot.end);
    },
    problemsWith: (faults) =>
      [
        ...flaws.map(({ message, at }) => ({ message, line: lineOf(at) })),
        ...faults.map(({ message, path }) => ({ message, line: lineAt(path) })),
      ].sort((a, b) => a.line - b.line),
  };
}

function readTree(text: string): Tree {
  // Sound JSON is taken exactly as it is.
  const exact = startsAsJson(text) ? readJson(text) : null;
  if (exact?.root) return exact;
  const bare = unwrap(text);
  if (!startsAsJson(bare)) return readYaml(bare);
  const json = readJson(bare);
  if (json.root) return json;
  // YAML may start with a brace too. A bare first key shows that it was meant as YAML.
  const yaml = readYaml(bare);
  return yaml.root !== null || /^\s*\{\s*[a-z]/.test(bare) ? yaml : json;
}

/** Makes the function from an offset to its line, counted from 1. The end of the text is on its last line. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0, ...Array.from(text.matchAll(/\n(?!$)/g), ({ index }) => index + 1)];
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return high;
  };
}
