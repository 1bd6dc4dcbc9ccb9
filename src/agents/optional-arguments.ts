// An agent dies on any flag or key that its version does not know. Rather than keep a table of versions, Belay offers
// everything, and starts again without whatever was refused. A refusal takes a moment and reaches no model.
import { HIGHEST_EFFORT } from '../core/model/agents';
import type { Ending } from './agent-process';

const REFUSAL = /^.*\b(?:unknown|unexpected argument|unrecognized|is invalid)\b.*$/im;

/** The line in which a program turned down its arguments, if that is why it ended. */
export function refusalIn({ code, stderr }: Ending): string | null {
  return code === 0 ? null : (REFUSAL.exec(stderr)?.[0] ?? null);
}

export interface Attempt {
  /** Whether the program got as far as to report anything. */
  began: boolean;
  ending: Ending;
}

/** `options` maps the word by which a refusal would name an option to its arguments. */
export async function withOptionsItKnows<Result extends Attempt>(
  options: Record<string, string[]>,
  attempt: (known: Record<string, string[]>) => Promise<Result>,
): Promise<Result> {
  const result = await attempt(options);
  const refusal = result.began ? null : refusalIn(result.ending);
  // The caller answers that with the next effort down, which is better than none.
  if (refusal?.includes(HIGHEST_EFFORT)) return result;
  const rest = Object.entries(options).filter(([name]) => !refusal?.includes(name));
  return rest.length < Object.keys(options).length ? withOptionsItKnows(Object.fromEntries(rest), attempt) : result;
}
