// One execution of a check's command.
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { RunnableCheck } from '../../core/contract/contract';
import { startAwakeTimer } from '../../system/awake-timer';
import type { CappedLog } from '../../system/capped-log';
import type { Exit, Launch, ProcessSpec } from '../../system/process';
import type { Output } from '../runners/report';
import type { Invocation } from '../toolchain/invocations';
import { openCapture } from './capture';
import { openMetricReader } from './metric';
import { startVigil } from './never-ends';

export interface Execution extends Output {
  exit: Exit;
  /** Why Belay ended it, if it did. */
  ended: 'timeout' | 'stopped' | 'watching' | null;
  metric: number | null;
  durationMs: number;
}

export async function execute(
  check: RunnableCheck,
  spec: Omit<ProcessSpec, 'command'>,
  invocations: readonly Invocation[],
  launch: Launch,
  log: CappedLog,
): Promise<Execution> {
  const timer = startAwakeTimer(check.timeout_seconds * 1000);
  const vigil = startVigil(invocations);
  try {
    const signal = AbortSignal.any([spec.signal, timer.signal, vigil.signal]);
    const child = launch({ ...spec, command: check.command, signal });
    // A program that has already gone cannot take even the end of its input.
    child.stdin.on('error', () => undefined).end();
    const [exit, out, err] = await Promise.all([
      child.exited,
      drain(child.stdout, check, [log, vigil]),
      drain(child.stderr, check, [log, vigil]),
    ]);
    return {
      exit,
      ended: timer.signal.aborted
        ? 'timeout'
        : spec.signal.aborted
          ? 'stopped'
          : vigil.signal.aborted
            ? 'watching'
            : null,
      stdout: out.text,
      stderr: err.text,
      cut: out.cut || err.cut,
      cwd: spec.cwd,
      metric: out.metric ?? err.metric,
      durationMs: timer.elapsedMs(),
    };
  } finally {
    timer.stop();
    vigil.stop();
  }
}

/** The streams are kept apart because the order in which two pipes deliver is chance. */
async function drain(
  stream: Readable,
  check: RunnableCheck,
  listeners: { write(chunk: Buffer): void }[],
): Promise<{ text: string; cut: boolean; metric: number | null }> {
  const capture = openCapture();
  const metric = check.kind === 'metric' ? openMetricReader(check.pattern) : null;
  stream.on('data', (chunk: Buffer) => {
    for (const listener of listeners) listener.write(chunk);
    capture.write(chunk);
    metric?.write(chunk);
  });
  const broke = await finished(stream, { writable: false }).then(
    () => false,
    () => true,
  );
  const { text, cut } = capture.read();
  return { text, cut: cut || broke, metric: metric?.value() ?? null };
}
