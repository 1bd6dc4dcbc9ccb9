// Accepting a change covers what the question showed, and nothing else.
import type { Violation } from '../model/readings';
import type { Run } from '../model/run';

export function isWaived({ waivers }: Run, { source, rule, file, items = [] }: Violation): boolean {
  const alike = waivers.filter((each) => each.source === source && each.rule === rule && each.file === file);
  return alike.length > 0 && items.every((item) => alike.some((waiver) => waiver.items.includes(item)));
}
