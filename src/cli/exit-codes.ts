import type { Summary } from '../core/views/summary';

export const EXIT = {
  ok: 0,
  succeeded: 0,
  planned: 0,
  failed: 1,
  refused: 2,
  waiting: 3,
  blocked: 4,
  exhausted: 5,
  cancelled: 6,
} as const;

export function exitCodeOf(run: Summary): number {
  return EXIT[run.end?.outcome ?? 'waiting'];
}
