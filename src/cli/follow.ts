// Drives a run in this process until it stops, in front of an audience: a terminal, a log, or the demo's stand-in.
import { UserError } from '../core/base/errors';
import type { Request } from '../core/model/inputs';
import type { Summary } from '../core/views/summary';
import type { DriveOptions, Driver } from '../runtime/driver/driver';
import { send } from '../runtime/driver/requests';
import type { Project } from '../runtime/store/project';
import type { Session } from './session';
import { explain } from './text/remedies';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** What an audience can do to the run. */
export interface Controls {
  /** A refusal is shown, not thrown. */
  request(request: Request): Promise<void>;
  pause(): void;
  /** Stops driving, and leaves the run as it is. */
  leave(): void;
}

export interface Audience {
  /** It answers decisions, so the run waits for them here. */
  answers: boolean;
  show(run: Summary, news: string[]): void;
  close(): Promise<void>;
}

export type OpenAudience = (session: Session, controls: Controls) => Audience;

/** Plain lines on stderr. */
export const logAudience: OpenAudience = ({ output }) => ({
  answers: false,
  show: (_, news) => output.log(news),
  close: () => Promise.resolve(),
});

export async function usualAudience(session: Session): Promise<OpenAudience> {
  if (!session.output.terminal) return logAudience;
  const { TerminalAudience } = await import('./terminal/audience');
  return ({ output }, controls) => new TerminalAudience(output, controls);
}

export async function follow(
  session: Session,
  project: Project,
  openAudience: OpenAudience,
  begin: (options: DriveOptions) => Promise<Driver>,
): Promise<Summary> {
  // The first change, or a signal, can come before `begin` has resolved.
  let announce: (driver: Driver) => void = () => undefined;
  const controls = controlsOf(session, project, new Promise((resolve) => (announce = resolve)));
  const audience = openAudience(session, controls);
  for (const signal of STOP_SIGNALS) process.on(signal, () => controls.pause());
  const onChange: DriveOptions['onChange'] = (run, news) => {
    // An audience that answers puts the question itself. For any other, it is put when the run stops for it.
    const isAside = !audience.answers && run.steps.length > 0;
    const told = news.flatMap(({ text, asks }) =>
      !asks ? text : isAside ? 'A decision waits for you, and other work goes on.' : [],
    );
    audience.show(run, told);
  };
  try {
    const driver = await begin({ stay: audience.answers, debug: session.debug, onChange });
    announce(driver);
    return await driver.finished;
  } finally {
    await audience.close();
  }
}

function controlsOf({ output }: Session, project: Project, started: Promise<Driver>): Controls {
  const request = async (asked: Request): Promise<void> => {
    try {
      await send(project, (await started).id, asked);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      output.log([explain(error)]);
    }
  };
  // One Ctrl-C arrives twice when a launcher such as npx passes it on.
  let pausing: Promise<void> | undefined;
  return {
    request,
    pause: () => void (pausing ??= request({ type: 'pause' })),
    leave: () => void started.then((driver) => driver.abandon()),
  };
}
