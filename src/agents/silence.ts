// An agent whose stream has stalled says nothing and never ends. A long command is silent too, and is left alone.
import { type AwakeTimer, startAwakeTimer } from '../system/awake-timer';

export const LONGEST_SILENCE_MS = 15 * 60_000;

export interface SilenceWatch {
  /** Aborts when the agent has been silent for too long with no command running. */
  signal: AbortSignal;
  heard: (isRunningCommand: boolean) => void;
  stop(): void;
}

export function watchForSilence(limitMs: number): SilenceWatch {
  const silent = new AbortController();
  let timer: AwakeTimer | null = null;
  let stopped = false;
  const heard = (isRunningCommand: boolean): void => {
    timer?.stop();
    timer = isRunningCommand || stopped ? null : startAwakeTimer(limitMs);
    timer?.signal.addEventListener('abort', () => silent.abort());
  };
  heard(false);
  return {
    signal: silent.signal,
    heard,
    stop() {
      stopped = true;
      timer?.stop();
    },
  };
}
