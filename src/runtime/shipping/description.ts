// What a pull request says about itself.
import { maskSecrets } from '../../core/base/secrets';
import { clip, inert } from '../../core/base/text';
import type { Run } from '../../core/model/run';
import { summaryOf } from '../../core/views/summary';
import { type Project, runDir } from '../store/project';
import { reportOf } from '../store/report';

/** GitHub refuses a description of more than 65,536 characters. */
const MOST_BODY_CHARS = 60_000;
const FRONT_MATTER = /^---\n.*?\n---\n/s;

/** The report of each link whose work it holds, oldest first. */
export async function pullRequestBody(project: Project, links: readonly Run[], title: string): Promise<string> {
  const reports = await Promise.all(
    links.map(async (run) => {
      const summary = summaryOf({ run, driven: false, dir: runDir(project, run.setup.id), damage: null });
      const report = (await reportOf(project, summary, 'md')).replace(FRONT_MATTER, '');
      return clip(maskSecrets(inert(report), project.host.env).trim(), Math.floor(MOST_BODY_CHARS / links.length));
    }),
  );
  const heading = `# ${title}\n\n`;
  const body = reports.join('\n\n');
  const issues = new Set(links.flatMap(({ setup }) => setup.issue?.url ?? []));
  return [
    body.startsWith(heading) ? body.slice(heading.length) : body,
    ...[...issues].map((url) => `Closes ${url}`),
  ].join('\n\n');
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
