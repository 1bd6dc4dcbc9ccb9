import type { Run } from '../core/model/run';
import { type Brief, briefOf } from '../core/views/brief';
import { asMarkdown, asPlainText, type Block } from './plan/blocks';
import { bodyBlocks, titleBlocks } from './plan/brief-blocks';
import { GUIDANCE_TITLE, planBlock } from './plan/saved-plan';

const NO_PLAN = 'This run has no plan.';
const SCRIPTED: Block = { kind: 'list', items: ['Scripted demo: no model wrote this plan.'] };
const BLOCK_TITLE = 'What runs';
const HOW_TO_USE =
  'Run this file with `belay run --from FILE`, or in the editor with "Belay: Run Task File". ' +
  `Only the block under "${BLOCK_TITLE}" decides what runs, and workers also get the text under "${GUIDANCE_TITLE}". ` +
  'Edit either. The rest describes the plan as it was drafted, and is not read.';

/** The latest draft as Markdown that a person can read, edit, commit and run with --from. */
export function renderPlan(run: Run): string {
  const brief = briefOf(run);
  const draft = run.planning?.drafts.at(-1);
  if (!brief || !draft) return `${NO_PLAN}\n`;
  const contract = {
    ...draft.contract,
    non_goals: brief.nonGoals.map(({ text }) => text),
    constraints: brief.constraints.map(({ text }) => text),
    // Only those that someone chose: the defaults follow the tasks, which may be edited.
    limits: { ...draft.contract.limits, ...run.chosenLimits },
  };
  const parts = [
    asMarkdown(titleOf(run, brief)),
    HOW_TO_USE,
    asMarkdown(bodyOf(run, brief)),
    `## ${BLOCK_TITLE}`,
    planBlock(contract, brief.profile),
  ];
  return `${parts.join('\n\n')}\n`;
}

/** The same brief as plain text, for a terminal. */
export function renderBrief(run: Run): string {
  const brief = briefOf(run);
  return brief ? asPlainText([...titleOf(run, brief), ...bodyOf(run, brief)]) : NO_PLAN;
}

function titleOf(run: Run, brief: Brief): Block[] {
  return [...titleBlocks(brief), ...(run.setup.demo ? [SCRIPTED] : [])];
}

function bodyOf(run: Run, brief: Brief): Block[] {
  return bodyBlocks(
    brief,
    run.guidance.map(({ text }) => text),
  );
}
