// The command line's entry: it builds the host, carries out one command, and turns what went wrong into an exit code.
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { messageOf, UserError } from '../core/base/errors';
import { maskSecrets } from '../core/base/secrets';
import type { Host } from '../system/host';
import { logCrash } from './crash-log';
import { EXIT } from './exit-codes';
import { openOutput } from './output';
import { parseCommandLine, wantsJson } from './program';
import { openSession } from './session';
import { explain } from './text/remedies';

// On a large machine V8 lets the heap grow fourfold between collections, which a flood of output would use up.
setFlagsFromString('--heap-growing-percent=200');
// Belay mostly waits for other programs, and the compiler's most thorough work would take a core from them.
setFlagsFromString('--no-turbo-inlining');

const host: Host = { installDir: path.join(__dirname, '..'), env: process.env, name: 'a terminal' };
const args = process.argv.slice(2);
const output = openOutput(process, host.env, wantsJson(args));

async function carryOut(): Promise<number> {
  const { shared, action } = parseCommandLine(args);
  return action(await openSession(host, output, shared));
}

function failure(error: unknown): number {
  if (error instanceof UserError) {
    output.error(explain(error));
    return EXIT.refused;
  }
  output.error(
    `Belay failed unexpectedly: ${maskSecrets(messageOf(error), host.env)}\n${logCrash(host.env, args, error)}`,
  );
  return EXIT.failed;
}

function exit(code: number): void {
  void output.flushed().then(() => process.exit(code));
}

process.on('uncaughtException', (error) => exit(failure(error)));
void carryOut().catch(failure).then(exit);
