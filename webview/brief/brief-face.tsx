// The plan, waiting for the person's answer.
import type { JSX } from 'preact';
import type { Brief, PanelChoice, PanelRun } from '../../src/editor/plan-panel/messages';
import { useRemembered } from '../host';
import { Answers } from '../parts/answers';
import { counted, Icon } from '../parts/basics';
import { Frame } from '../parts/frame';
import { type Edits, editedLimits, invalidLimits, LIMIT_FIELDS, NO_EDITS } from './edits';
import { type Notes, PartNotes, writtenNotes } from './notes';
import { Plan } from './plan';

interface BriefFaceProps {
  run: PanelRun;
  brief: Brief;
  approval: PanelChoice;
}

const STARTS_WORK = ['approve', 'autopilot'];

export function BriefFace({ run, brief, approval }: BriefFaceProps): JSX.Element {
  // Edits outlast a request for changes, since they are the person's and not the planner's.
  const [edits, setEdits] = useRemembered<Edits>('edits', NO_EDITS);
  // Leaving a plan pending changes nothing in the run, so only the panel can acknowledge it.
  const [isLeft, setLeft] = useRemembered(`left ${approval.decision}`, false);
  const [notes, setNotes] = useRemembered<Notes>(`notes ${approval.decision}`, {});
  const parts = writtenNotes(notes);
  const attached =
    parts.length > 0
      ? `With your ${counted(parts.length, 'note')} below. Leave this empty, and only those parts change.`
      : undefined;
  const [invalid] = invalidLimits(edits);
  const header = (
    <>
      <p class="status" role="status">
        <Icon icon={isLeft ? 'debug-pause' : 'bell-dot'} tone="busy" />
        <span>
          <b>Plan v{brief.version}</b> {isLeft ? 'is left pending. Nothing runs.' : 'awaits your approval'}
        </span>
      </p>
      {run.damage === null && (
        <Answers
          runId={run.id}
          choice={approval}
          onAnswer={(option) => setLeft(option === 'later')}
          attached={attached}
          disabled={invalid ? STARTS_WORK : []}
          extrasFor={(option) => ({
            planHash: brief.hash,
            ...(STARTS_WORK.includes(option) && { profile: edits.profile, limits: editedLimits(edits) }),
            ...(option === 'revise' && parts.length > 0 && { parts }),
          })}
        />
      )}
      {parts.length > 0 && <p class="facts">Only “Request changes” sends your {counted(parts.length, 'note')}.</p>}
      {invalid && (
        <p class="status" role="alert">
          <Icon icon="error" tone="bad" />
          <span>
            The limit “{LIMIT_FIELDS[invalid].label}” must be {LIMIT_FIELDS[invalid].rule}.
          </span>
        </p>
      )}
    </>
  );
  return (
    <Frame run={run} header={header} label="Plan">
      <PartNotes.Provider value={run.damage === null ? [notes, setNotes] : null}>
        <Plan runId={run.id} brief={brief} edits={edits} onEdit={setEdits} />
      </PartNotes.Provider>
    </Frame>
  );
}
