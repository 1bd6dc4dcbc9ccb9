import type { Brief, Summary } from '../core/views/summary';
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
export function renderPlan(run: Summary): string {
  const { brief } = run;
  const { draft } = run.record;
  if (!brief || !draft) return `${NO_PLAN}\n`;
  const contract = {
    ...draft,
    non_goals: brief.nonGoals.map(({ text }) => text),
    constraints: brief.constraints.map(({ text }) => text),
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
export function renderBrief(run: Summary): string {
  const { brief } = run;
  return brief ? asPlainText([...titleOf(run, brief), ...bodyOf(run, brief)]) : NO_PLAN;
}

function titleOf(run: Summary, brief: Brief): Block[] {
  return [...titleBlocks(brief), ...(run.demo ? [SCRIPTED] : [])];
}

function bodyOf(run: Summary, brief: Brief): Block[] {
  return bodyBlocks(
    brief,
    run.record.guidance.map(({ text }) => text),
  );
}
