import { checkSetup } from '../../runtime/commands/doctor';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { type Line, MARKS, table, toned } from '../text/lines';
import { REMEDIES } from '../text/remedies';

export async function doctor(
  { cwd, host, configFile, output }: Session,
  { notify }: { notify?: boolean },
): Promise<number> {
  const { ok, items: found } = await checkSetup(cwd, host, { configFile, notify });
  const items = found.map(({ remedyCode, ...item }) => ({
    ...item,
    remedy: [item.remedy, remedyCode && REMEDIES[remedyCode]].filter(Boolean).join(' ') || null,
  }));
  const rows = items.flatMap(({ level, name, detail, remedy }): Line[][] => {
    const [first = '', ...rest] = detail.split('\n');
    const more = [...rest, ...(remedy === null ? [] : [toned('accent', remedy)])];
    return [[MARKS[level], name, first], ...more.map((line) => ['', '', line])];
  });
  const verdict = ok ? 'Belay is ready.' : 'Belay cannot run here until the failures above are mended.';
  output.result({ ok, items }, [...table(rows), '', verdict]);
  return ok ? EXIT.ok : EXIT.refused;
}
