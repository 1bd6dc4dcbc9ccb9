import fs from 'node:fs';
import path from 'node:path';
import type { RealAgents } from '../agents/real-agents';
import { put } from '../support/scratch';
import { APPROVE, DONE, finding, FIXED, GOAL, PLAN_OK, reject, ROUTE } from '../support/script';

const SUM = `// Adds two numbers.\n${FIXED}`;
const SERIOUS = finding({ severity: 'H', salience: 4, line: 2 });
const ROWS = ['direction', 'scope', 'evidence', 'handoff', 'simplicity', 'budget'];
export const SECTIONS = ROWS.map((row) => ({ row, text: `All there is to say on ${row}.` }));

/** Moves Claude Code from the PATH into a stand-in for its extension, in a folder that only the editor knows. */
export function claudeAsExtension(base: string): string {
  const folder = path.join(base, 'unpacked/anthropic.claude-code-1.0.0');
  const manifest = { publisher: 'anthropic', name: 'claude-code', version: '1.0.0', engines: { vscode: '^1.0.0' } };
  put(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, extensionKind: ['workspace'] }));
  const programs = path.join(folder, 'resources/native-binary');
  fs.mkdirSync(programs, { recursive: true });
  fs.renameSync(path.join(base, 'bin/claude'), path.join(programs, 'claude'));
  return path.dirname(folder);
}

/** Claude Code plans two tasks, does them and fixes one serious finding. Codex reviews the plan, rejects, and confirms. */
export function scriptMainJob(agents: RealAgents, root: string): void {
  const file = `${root}/src/sum.js`;
  const rewrite = (content: string) => [
    { tool: 'Read', input: { file_path: file } },
    { write: file, content },
  ];
  const contract = {
    objective: GOAL,
    criteria: [{ id: 'AC-1', text: 'sum adds', check_ids: ['unit'] }],
    checks: [{ id: 'unit', command: ['npm', 'test'] }],
    tasks: [
      { id: 'T2', deliverable: 'Say so in the changelog', depends_on: ['T1'], check_ids: ['unit'] },
      { id: 'T1', deliverable: 'Correct the operator', check_ids: ['unit'] },
    ],
  };
  agents.claude.play([
    { reply: ROUTE.reply },
    { reply: { step: 'draft', contract, sections: SECTIONS } },
    ...rewrite(SUM),
    { reply: DONE },
    { write: `${root}/CHANGELOG.md`, content: 'sum adds.\n' },
    { reply: DONE },
    ...rewrite(SUM.replace('a + b', 'Number(a) + Number(b)')),
    { reply: { ...DONE, responses: [{ id: 'F-1', response: 'fixed', note: 'Both are converted.' }] } },
  ]);
  agents.codex.play([
    { reply: PLAN_OK.reply },
    { reply: PLAN_OK.reply },
    { reply: reject(SERIOUS).reply },
    { reply: { ...APPROVE.reply, prior: [{ id: 'F-1', state: 'fixed', evidence: 'Number() is on both.' }] } },
  ]);
}
