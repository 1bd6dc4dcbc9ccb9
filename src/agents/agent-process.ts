// Runs an agent's program for one call, and explains an ending that came with no reply.
import path from 'node:path';
import { inert, oneLine } from '../core/base/text';
import type { Child, Environment, Exit } from '../system/process';
import { type AgentRequest, type Failure, failure } from './agent';
import { readLines } from './lines';

const STDERR_TAIL_CHARS = 4000;
const LONGEST_ANSWER_CHARS = 1024 * 1024;
/** Time for an agent that has given its last word to save its thread and leave. */
const LINGER_MS = 5000;

export interface Ending extends Exit {
  /** The end of what it wrote there. */
  stderr: string;
}

export type Surroundings = Pick<AgentRequest, 'cwd' | 'env' | 'launch' | 'signal'>;

export interface AgentProcess extends Pick<Child, 'stdin' | 'stdout'> {
  stop(): void;
  /** Stops it unless it leaves by itself very soon. */
  dismiss(): void;
  ended: Promise<Ending>;
}

export function startAgent(
  request: Surroundings,
  command: string[],
  options: { env?: Environment; onStderr?: (text: string) => void } = {},
): AgentProcess {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  if (request.signal.aborted) stop();
  request.signal.addEventListener('abort', stop);
  const env = { ...pathFor(command, request.env), ...options.env };
  const child = request.launch({ command, cwd: request.cwd, env, signal: stopping.signal });

  let stderr = '';
  let linger: NodeJS.Timeout | undefined;
  const stderrRead = readLines(child.stderr, (text) => {
    stderr = `${stderr}\n${text}`.slice(-STDERR_TAIL_CHARS);
    options.onStderr?.(text);
  });
  const ended = Promise.all([child.exited, stderrRead]).then(([exit]) => {
    clearTimeout(linger);
    request.signal.removeEventListener('abort', stop);
    return { ...exit, stderr: inert(stderr).trim() };
  });
  const dismiss = (): void => void (linger ??= setTimeout(stop, LINGER_MS).unref());
  return { stdin: child.stdin, stdout: child.stdout, stop, dismiss, ended };
}

/** A program that was found beyond the PATH may need the Node beside it. */
function pathFor([program = '']: string[], { PATH }: Environment): Environment {
  if (PATH === undefined || !path.isAbsolute(program)) return {};
  const folder = path.dirname(program);
  return PATH.split(path.delimiter).includes(folder) ? {} : { PATH: PATH + path.delimiter + folder };
}

/** Runs a short command of an agent's, such as `--version`, and returns what it printed. */
export async function ask(where: Surroundings, command: string[]): Promise<Ending & { stdout: string }> {
  let stdout = '';
  const ending = await converse(startAgent(where, command), '', (lines) => {
    stdout = `${stdout}\n${lines}`.slice(-LONGEST_ANSWER_CHARS);
  });
  return { ...ending, stdout: inert(stdout).trim() };
}

/** Gives the agent its whole input, and reads its output to the end. */
export async function converse(agent: AgentProcess, input: string, onLines: (lines: string) => void): Promise<Ending> {
  agent.stdin.end(input);
  await readLines(agent.stdout, onLines);
  return agent.ended;
}

export function endedWithoutReply({ call, signal }: AgentRequest, ending: Ending): Failure {
  if (signal.aborted) return failure('timeout', `${call.agent} was stopped before it replied.`);
  if (ending.startFailure !== null) {
    const remedy = `Install it, or correct agents.${call.agent} in your configuration.`;
    return failure('missing', `${call.agent} could not start: ${ending.startFailure}. ${remedy}`);
  }
  return failure('crash', `${call.agent} ${howItEnded(ending)} and gave no reply.${lastWords(ending)}`);
}

export function howItEnded({ code, signal }: Exit): string {
  return code === null ? `was killed by ${signal ?? 'a signal'}` : `exited with code ${code}`;
}

function lastWords({ stderr }: Ending): string {
  const lines = stderr.split('\n').filter((line) => !/^\s+at /.test(line));
  const said = oneLine(lines.slice(-8).join(' '), 800);
  return said === '' ? '' : ` It said: ${said}`;
}
