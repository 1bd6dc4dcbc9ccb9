import { inert } from '../../core/base/text';
import type { MetricCheck } from '../../core/contract/contract';

/** How much of the output so far is read again with the next chunk, so that a match may span the two. */
const OVERLAP_BYTES = 2048;

interface MetricReader {
  write(chunk: Buffer): void;
  /** The last number that the pattern found: earlier ones are warm-ups and progress. */
  value(): number | null;
}

export function openMetricReader(pattern: string): MetricReader {
  const matcher = new RegExp(pattern, 'gm');
  let overlap = Buffer.alloc(0);
  let value: number | null = null;
  return {
    write(chunk) {
      const bytes = Buffer.concat([overlap, chunk]);
      for (const match of inert(bytes.toString()).matchAll(matcher)) value = numberIn(match[1] ?? match[0]) ?? value;
      // Whole lines where possible: the end of a number would read as another number.
      const from = bytes.length <= OVERLAP_BYTES ? 0 : bytes.indexOf('\n', -OVERLAP_BYTES) + 1 || -OVERLAP_BYTES;
      overlap = Buffer.from(bytes.subarray(from));
    },
    value: () => value,
  };
}

function numberIn(text: string): number | null {
  const ungrouped = /^\s*[-+]?[1-9]\d{0,2}(?:,\d{3})+(?!\d)/.test(text)
    ? text.replaceAll(',', '')
    : text.replace(',', '.');
  const value = Number.parseFloat(ungrouped);
  return Number.isFinite(value) ? value : null;
}

/** "above 120", or null when the value is within its bounds. */
export function breachOf({ at_most, at_least }: MetricCheck, value: number): string | null {
  if (at_most !== null && value > at_most) return `above ${at_most}`;
  return at_least !== null && value < at_least ? `below ${at_least}` : null;
}
