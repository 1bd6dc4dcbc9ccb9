// Ratios between two things measured turn about in one run, so that the machine's speed and load cancel out.

export interface Row {
  measure: string;
  /** The two medians, with their unit. */
  figures: string;
  ratio: number | null;
  target: string;
  met: boolean | null;
}

type Sample = () => Promise<number>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function elapsedMs(job: () => unknown): Promise<number> {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

export async function medians(times: number, ...samples: Sample[]): Promise<number[]> {
  const taken = samples.map((): number[] => []);
  for (let i = 0; i < times; i++) for (const [k, sample] of samples.entries()) taken[k].push(await sample());
  return taken.map(median);
}

export function ratioRow(
  measure: string,
  [a, b]: number[],
  unit: string,
  target: { atMost?: number; atLeast?: number } = {},
): Row {
  const ratio = a / b;
  const { atMost, atLeast } = target;
  const shown = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en-US');
  const figures = `${shown(a)} / ${shown(b)} ${unit}`;
  if (atMost) return { measure, figures, ratio, target: `at most ${atMost}x`, met: ratio <= atMost };
  if (atLeast) return { measure, figures, ratio, target: `at least ${atLeast}x`, met: ratio >= atLeast };
  return { measure, figures, ratio, target: '', met: null };
}

export function countRow(measure: string, count: number, atMost: number): Row {
  return { measure, figures: String(count), ratio: null, target: `at most ${atMost}`, met: count <= atMost };
}
