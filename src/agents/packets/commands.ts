// What a worker is told that it may run, which depends on its agent and on that agent's permissions.
import { required } from '../../core/base/errors';
import { commandLine } from '../../core/base/text';
import { takesArguments } from '../../core/contract/arguments';
import type { Check } from '../../core/contract/contract';
import { type Reach, reachOf } from '../../core/model/agents';
import type { Run } from '../../core/model/run';
import type { Call } from '../../core/model/steps';
import { workerCommands } from '../worker-commands';
import { bullets, firstBullets, introduced, section, type Section } from './layout';

/** A workspace has the same scripts again for each member, and those come last. */
const NAMED_COMMANDS = 60;

const LIMITS: Record<Reach, string> = {
  granted:
    "Beside commands that only read, expect any other to be refused, since nobody is there to approve it. The person's own settings may allow more.",
  'granted-if-asked':
    'When you ask for permission, Belay grants those and the checks, each only as one plain command with no `cd`, pipe, redirection or variable.',
  judged: 'Your own permission system judges each command, and may refuse a risky one.',
  sandboxed: 'You may also run others, in a sandbox that keeps writes to the repository and may have no network.',
  anything: 'Belay does not restrict you to these.',
};

/** Of the checks it names only `checks`, so that it does not grow with the plan. */
export function commandsSection(run: Run, call: Call, checks: Check[]): Section {
  if (call.readOnly) return section('Commands', []);
  const { agents, prepare } = run.setup.settings;
  const lines = workerCommands(run, checks).map(
    (command) => commandLine(command) + (takesArguments(command) ? ' …' : ''),
  );
  return section('Commands', [
    'You may run these. One that ends in … takes more arguments, such as a single test file.',
    firstBullets(lines, NAMED_COMMANDS),
    LIMITS[reachOf(required(agents[call.agent], `an agent named ${call.agent}`))],
    ...introduced('The person has also allowed:', bullets(run.permissions.allowed)),
    ...introduced('Belay runs these before the checks, and so should you:', bullets(prepare.map(commandLine))),
  ]);
}
