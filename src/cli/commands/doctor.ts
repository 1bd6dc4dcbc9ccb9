import { checkSetup } from '../../runtime/commands/doctor';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { type Line, table, toned } from '../text/lines';

const MARKS = { ok: toned('good', 'ok'), warn: toned('attention', 'warn'), fail: toned('bad', 'FAIL') };

export async function doctor({ cwd, host, configFile, output }: Session): Promise<number> {
  const { ok, items } = await checkSetup(cwd, host, { configFile });
  const rows = items.flatMap(({ level, name, detail, remedy }): Line[][] => {
    const [first = '', ...rest] = detail.split('\n');
    const more = [...rest, ...(remedy === null ? [] : [toned('accent', remedy)])];
    return [[MARKS[level], name, first], ...more.map((line) => ['', '', line])];
  });
  const verdict = ok ? 'Belay is ready.' : 'Belay cannot run here until the failures above are mended.';
  output.result({ ok, items }, [...table(rows), '', verdict]);
  return ok ? EXIT.ok : EXIT.refused;
}
