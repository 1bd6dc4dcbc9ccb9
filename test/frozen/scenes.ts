// The runs whose journals are frozen, and the repository that they open in. Each knows only two trees, the sample's
// and the fixed one, so that a test can put both back without storing git objects.
import fs from 'node:fs';
import path from 'node:path';
import { put } from '../support/scratch';
import {
  DONE,
  finding,
  FIX,
  FIXED,
  GOAL,
  ITERATE,
  planning,
  QUICK,
  reject,
  world,
  type Script,
  type World,
} from '../support/world';

const PLANNED = ['run', GOAL, '--check', 'node --test'];

/** How each preset is started, and the answers that bring it to its first code review. */
export const SCENES: Record<string, { args: (w: World) => string[]; answers: string[][] }> = {
  quick: { args: () => QUICK, answers: [] },
  contract: {
    args: (w) => ['run', '--from', w.contract({ criteria: [{ id: 'AC-1', text: 'It reads well', human: true }] })],
    answers: [],
  },
  review: {
    args: (w) => (w.write('src/sum.js', FIXED), ['run', '--preset', 'review', '--check', 'node --test']),
    answers: [],
  },
  plan: { args: () => PLANNED, answers: [['plan_approval', 'approve']] },
  converge: { args: () => [...PLANNED, '--preset', 'converge'], answers: [['plan_approval', 'approve']] },
};

/** Ends in a dispute that the person settles, so that the ledger is not empty. */
export const SCRIPT: Script = planning({
  'plan_reviewer:coverage': [ITERATE],
  ideator: [{ reply: { summary: 'Swap the operator.' } }],
  worker: [{ ...FIX, usage: { tokens: 1200, cost_usd: 0.25 } }],
  'worker:FIX': [{ respond: 'disputed', reply: DONE }],
  reviewer: [reject(finding()), reject()],
});

const CLOSING_ANSWERS = [
  ['review_result', 'fix'],
  ['dispute', 'reject', 'Inputs are always numbers'],
  ['attestation', 'attest'],
];

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** Its agents are found on the PATH, so that a journal holds no path that has to exist later. */
export function frozenWorld(script: Script): World {
  const w = world(script);
  const agents = Object.fromEntries(
    ['maker', 'critic'].map((name) => [name, { type: 'command', command: [`scripted-${name}`] }]),
  );
  for (const name of Object.keys(agents)) {
    const command = w.agent(name).command.map(quoted).join(' ');
    fs.chmodSync(put(path.join(w.base, 'bin', `scripted-${name}`), `#!/bin/sh\nexec ${command}\n`), 0o755);
  }
  w.configure({ agents });
  return w;
}

export async function driveToTheEnd(w: World) {
  let run = await w.belay('resume');
  for (const [kind, option, note] of CLOSING_ANSWERS) {
    if (run.decisions?.some((decision) => decision.kind === kind)) run = await w.decide(run, kind, option, note);
  }
  return run;
}
