// The brief from top to bottom: what will be done and what needs attention, then the rest in folds.
import type { JSX } from 'preact';
import type { Brief } from '../../src/editor/plan-panel/messages';
import { counted, Excerpt, Facts, Few, Fold, Item, type Look } from '../parts/basics';
import { Prose } from '../parts/prose';
import { TaskList } from '../tasks/task-list';
import { type Edits, editedLimits } from './edits';
import { Execution } from './execution';
import { NoteOn } from './notes';
import { Commands, Criteria } from './proof';
import { Changes, Review } from './review';
import { Direction, Reach } from './scope';

export interface PlanProps {
  runId: string;
  brief: Brief;
  edits: Edits;
  /** Absent where the plan can only be read. */
  onEdit?: (edits: Edits) => void;
}

const ATTENTION_LOOKS: Record<Brief['attention'][number]['kind'], Omit<Look, 'label'>> = {
  eyes: { icon: 'eye', tone: 'warn' },
  decision: { icon: 'question', tone: 'warn' },
  finding: { icon: 'error', tone: 'bad' },
  waiver: { icon: 'circle-slash', tone: 'warn' },
  review: { icon: 'info', tone: 'busy' },
  risk: { icon: 'warning', tone: 'warn' },
  unchecked: { icon: 'warning', tone: 'warn' },
  human: { icon: 'person', tone: 'busy' },
  assumption: { icon: 'question', tone: 'busy' },
};

export function Plan(props: PlanProps): JSX.Element {
  const { runId, brief } = props;
  return (
    <>
      <Overview {...props} />
      <Changes brief={brief} />
      <Tasks brief={brief} />
      <Criteria brief={brief} />
      <Commands brief={brief} />
      <Approach brief={brief} />
      <Direction brief={brief} />
      <Reach runId={runId} brief={brief} />
      <Review brief={brief} />
      <Execution {...props} />
    </>
  );
}

function Overview({ brief, edits }: PlanProps): JSX.Element {
  const limits = { ...brief.limits, ...editedLimits(edits) };
  const { worker, reviewer } = brief.agents;
  const summary = brief.summary.trim() || brief.goal;
  return (
    <div class="overview">
      <h1>
        <Excerpt text={summary} />
      </h1>
      {summary !== brief.goal && (
        <p>
          <span class="label">You asked:</span> <Excerpt text={brief.goal} maxChars={160} />
        </p>
      )}
      {brief.nonGoals.length > 0 && (
        <p>
          <span class="label">Not doing:</span>{' '}
          <Excerpt text={brief.nonGoals.map(({ text }) => text.replace(/\.$/, '')).join('; ')} maxChars={160} />
        </p>
      )}
      <Facts
        of={[
          `${brief.mode} mode`,
          reviewer === null ? `${worker} works` : `${worker} works, ${reviewer} reviews`,
          `stops at $${limits.max_cost} or ${limits.max_minutes}\u00a0min`,
        ]}
      />
      {brief.attention.length > 0 && (
        <section class="callout warn" aria-labelledby="attention">
          <h2 id="attention">Needs your attention</h2>
          <Few of={brief.attention} most={5}>
            {({ kind, text }) => (
              <Item {...ATTENTION_LOOKS[kind]}>
                <Excerpt text={text} />
              </Item>
            )}
          </Few>
        </section>
      )}
    </div>
  );
}

function Tasks({ brief }: { brief: Brief }): JSX.Element {
  const tasks = brief.tasks.map((task) => ({ ...task, title: task.deliverable, after: task.depends_on, look: null }));
  return (
    <Fold title="Tasks" gist={String(tasks.length)} open>
      <TaskList tasks={tasks} details={(task) => <TaskTerms task={task} />} />
    </Fold>
  );
}

const SIZES = { S: 'small', M: 'medium', L: 'large' };

function TaskTerms({ task }: { task: Brief['tasks'][number] }): JSX.Element {
  return (
    <>
      <Facts
        of={[
          task.depends_on.length > 0 && `after ${task.depends_on.join(', ')}`,
          task.investigate && 'only reads',
          task.check_ids.length > 0 && `checked by ${task.check_ids.join(', ')}`,
          task.scope.length > 0 && `in ${task.scope.join(', ')}`,
          task.agent && `by ${task.agent}`,
          task.size && SIZES[task.size],
          task.rollback_plan && `rollback: ${task.rollback_plan}`,
        ]}
      />
      <Few of={task.side_effects}>
        {(effect) => (
          <Item icon="lock" tone="warn">
            Asks you first, at gate {effect.approval_gate}: {effect.description}
          </Item>
        )}
      </Few>
      <NoteOn id={task.id} />
    </>
  );
}

function Approach({ brief: { sections } }: { brief: Brief }): JSX.Element | null {
  if (sections.length === 0) return null;
  const title = sections.some(({ row }) => row === 'risk') ? 'Approach and risks' : 'Approach in full';
  return (
    <Fold title={title} gist={counted(sections.length, 'section')}>
      {sections.map(({ row, title, text }) => (
        <section key={row}>
          <h3>{title}</h3>
          <Prose text={text} />
          <NoteOn id={row} name={title} />
        </section>
      ))}
    </Fold>
  );
}
