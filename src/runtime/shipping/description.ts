// What a shipped commit or pull request says about itself.
import { maskSecrets } from '../../core/base/secrets';
import { clip, inert, oneLine } from '../../core/base/text';
import type { Run } from '../../core/model/run';
import { summaryOf } from '../../core/views/summary';
import { type Project, runDir } from '../store/project';
import { reportOf } from '../store/report';

interface Description {
  title: string;
  body: string;
}

const MOST_TITLE_CHARS = 72;
/** GitHub refuses a description of more than 65,536 characters. */
const MOST_BODY_CHARS = 60_000;
const FRONT_MATTER = /^---\n.*?\n---\n/s;

export async function describeRun(project: Project, run: Run, title: string | undefined): Promise<Description> {
  const summary = summaryOf({ run, driven: false, dir: runDir(project, run.setup.id), damage: null });
  const report = (await reportOf(project, summary, 'md')).replace(FRONT_MATTER, '');
  const fit = (text: string): string => maskSecrets(inert(text), project.host.env).trim();
  const [firstLine = ''] = fit(run.contract?.objective ?? run.setup.goal).split('\n');
  const subject = title === undefined ? oneLine(firstLine.replace(/^#+\s+/, ''), MOST_TITLE_CHARS) : fit(title);
  const body = fit(report);
  const heading = `# ${subject}\n\n`;
  return { title: subject, body: clip(body.startsWith(heading) ? body.slice(heading.length) : body, MOST_BODY_CHARS) };
}

/** `belay/make-sum-add-ab1c`: the title, and the end of the run's id. */
export function branchNameFor(run: Run, title: string): string {
  const words =
    title
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return `belay/${[words.slice(0, 6).join('-').slice(0, 48), run.setup.id.slice(-4)].filter(Boolean).join('-')}`;
}
