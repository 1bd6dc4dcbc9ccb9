import { messageOf, UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import { audit, type AuditItem } from '../../core/rules/audit';
import { readHistory } from './store';

export async function auditJournal(dir: string): Promise<AuditItem[]> {
  try {
    const { started, events, cursor, damage } = await readHistory(dir);
    const record = {
      name: 'record',
      ok: damage === null,
      detail: damage ?? `${plural(cursor.seq, 'line')}, each following from the last.`,
    };
    return [record, ...audit(started, events)];
  } catch (error) {
    const detail =
      error instanceof UserError ? error.message : `The journal's events do not fit together: ${messageOf(error)}.`;
    return [{ name: 'record', ok: false, detail }];
  }
}
