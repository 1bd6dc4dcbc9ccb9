// Tells a run in place which lines the person typed, so that they are neither held against its worker nor undone.
import { isNamedLikeSecret } from '../../core/base/file-names';
import type { TypedEdit } from '../../core/model/steps';
import { ignoredAmong } from '../../workspace/delivery/secrets';
import { gitLine } from '../../workspace/git/git';
import { pin } from '../../workspace/git/pins';
import { send } from '../driver/requests';
import type { Project } from '../store/project';

/** A file on the disk just before the editor wrote it, and just after. Null is a file that is not there. */
export interface Save {
  /** From the top of the repository. */
  path: string;
  before: Uint8Array | null;
  after: Uint8Array | null;
}

export async function reportEdits(project: Project, id: string, saves: readonly Save[]): Promise<void> {
  const stored = async (file: string, input: Uint8Array | null): Promise<string | null> => {
    const blob =
      input && (await gitLine(project.checkout, ['hash-object', '-w', '--stdin', `--path=${file}`], { input }));
    if (blob) await pin(project.checkout, id, `typed-${blob.slice(0, 16)}`, blob);
    return blob;
  };
  const edits: TypedEdit[] = [];
  const ignored = await ignoredAmong(
    project.checkout,
    saves.map(({ path }) => path),
  );
  // What no snapshot holds is not stored here either.
  for (const { path, before, after } of saves.filter((save) => !ignored.includes(save.path))) {
    if (isNamedLikeSecret(path)) {
      await send(project, id, { type: 'files-saved', paths: [path] });
      continue;
    }
    const isSame = before === null || after === null ? before === after : Buffer.compare(before, after) === 0;
    if (!isSame) edits.push({ path, before: await stored(path, before), after: await stored(path, after) });
  }
  if (edits.length > 0) await send(project, id, { type: 'files-edited', edits });
}
