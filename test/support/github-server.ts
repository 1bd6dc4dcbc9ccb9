// The real gh, talking over a socket to a stand-in for GitHub that keeps one repository.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { ensureCondaTool } from '../../scripts/install-tools.js';
import { put, type ScratchRepo } from './scratch';

export const installGh = () => path.join(ensureCondaTool('gh', '2.102'), 'bin/gh');

export const WEB = 'https://github.com/acme/sample';
const API = '/repos/acme/sample';
/** Whatever is asked for, so that every list needs paging. */
const PAGE_SIZE = 2;
const PERMISSIONS = { owner: 'admin', colleague: 'write', triager: 'read' };

type Reply = { status?: number; headers?: Record<string, string>; body?: unknown };

/** Gives the repository a bare `origin`, and gh on its PATH. Git is allowed no protocol that could leave the machine. */
export async function startGitHub(repo: ScratchRepo) {
  const remote = path.join(repo.base, 'remote.git');
  repo.git('clone', '-q', '--bare', '.', remote);
  repo.git('remote', 'add', 'origin', remote);
  repo.git('fetch', '-q', 'origin');
  repo.git('remote', 'add', 'github', `${WEB}.git`);
  const socket = path.join(repo.base, 'gh.sock');
  const config = put(path.join(repo.base, 'gh/config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  fs.symlinkSync(installGh(), path.join(repo.base, 'bin/gh'));
  Object.assign(repo.env, {
    GH_CONFIG_DIR: path.dirname(config),
    GH_TOKEN: 'scripted-github-token',
    GH_NO_UPDATE_NOTIFIER: '1',
    GH_TELEMETRY: 'false',
    GIT_ALLOW_PROTOCOL: 'file',
  });

  const github = {
    issues: [],
    pulls: [],
    requests: [] as string[],
    /** Each answers one request, in place of the usual reply. */
    mishaps: [] as Reply[],
    /** The check runs of a commit, as `{ name, conclusion, log }`. One with no conclusion is still running. */
    ci: (): object[] => [{ name: 'test', conclusion: 'success' }],
    git: (...args: string[]) =>
      execFileSync('git', ['-C', remote, ...args], { env: repo.env, encoding: 'utf8' }).trim(),
    open(title: string, { by = 'colleague', labels = [], comments = [], ...more } = {}) {
      const number = github.issues.length + 1;
      const issue = {
        number,
        title,
        body: null,
        state: 'open',
        html_url: `${WEB}/issues/${number}`,
        comments,
        ...more,
      };
      github.issues.push(Object.assign(issue, { user: by && { login: by }, labels: labels.map((name) => ({ name })) }));
      return issue;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  const logs: string[] = [];

  function paged(url: URL, items: unknown[], wrap = (page: unknown[]): unknown => page): Reply {
    const page = Number(url.searchParams.get('page') ?? 1);
    url.searchParams.set('page', String(page + 1));
    const headers = page * PAGE_SIZE < items.length ? { link: `<${url.href}>; rel="next"` } : {};
    return { headers, body: wrap(items.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)) };
  }

  const ROUTES: Record<string, (name: string, url: URL) => Reply | undefined> = {
    '/issues'(_, url) {
      const label = url.searchParams.get('labels');
      const matches = ({ state, labels }) => state === 'open' && (!label || labels.some(({ name }) => name === label));
      return paged(url, github.issues.filter(matches).toReversed());
    },
    '/issues/(\\d+)': (number) => github.issues[number - 1] && { body: github.issues[number - 1] },
    '/issues/(\\d+)/comments': (number, url) =>
      paged(
        url,
        github.issues[number - 1].comments.map(([login, body]) => ({ user: { login }, body })),
      ),
    '/collaborators/(.+)/permission': (login) => PERMISSIONS[login] && { body: { permission: PERMISSIONS[login] } },
    '/pulls/(\\d+)'(number) {
      const { state, head, base } = github.pulls.find((pull) => pull.number === Number(number));
      return { body: { state, head: { ref: head, sha: github.git('rev-parse', head) }, base: { ref: base } } };
    },
    '/commits/(.+)/status': (_, url) => paged(url, [], (statuses) => ({ state: 'pending', statuses })),
    '/commits/(.+)/check-runs'(ref, url) {
      const runs = github.ci(github.git('rev-parse', ref)).map(({ name, conclusion = null, log }) => ({
        ...{ id: logs.push(log), name, conclusion, status: conclusion ? 'completed' : 'in_progress' },
        ...{ app: { slug: 'github-actions' }, output: { title: null, summary: null, text: null } },
      }));
      return paged(url, runs, (page) => ({ total_count: runs.length, check_runs: page }));
    },
    '/actions/jobs/(\\d+)/logs': (id) =>
      logs[id - 1] === undefined
        ? { status: 410 }
        : { status: 302, headers: { location: `https://api.github.com${API}/blobs/${id}` } },
    '/blobs/(\\d+)': (id) => ({ headers: { 'content-type': 'text/plain' }, body: logs[id - 1] }),
  };

  function graphql({ query, variables }): unknown {
    if (query.includes('createPullRequest')) {
      const { headRefName: head, baseRefName: base, title, body, draft } = variables.input;
      const number = 100 + github.pulls.length;
      github.pulls.push({
        number,
        url: `${WEB}/pull/${number}`,
        state: 'open',
        head,
        base,
        title,
        body,
        draft,
        threads: [],
      });
      return { createPullRequest: { pullRequest: { id: `PR_${number}`, url: github.pulls.at(-1).url } } };
    }
    if (query.includes('reviewThreads')) {
      const threads = github.pulls.find(({ number }) => number === variables.number).threads;
      const nodes = threads.map(({ comments, ...thread }, at) => ({
        ...{ id: `T${at}`, isResolved: false, path: 'src/sum.js', line: 1, ...thread },
        comments: {
          pageInfo: { hasNextPage: false, endCursor: null },
          nodes: comments.map(([login, body], n) => ({ id: `C${at}.${n}`, author: { login }, body })),
        },
      }));
      const end = Number(variables.after ?? 0) + PAGE_SIZE;
      const pageInfo = { hasNextPage: end < nodes.length, endCursor: String(end) };
      return { repository: { pullRequest: { reviewThreads: { pageInfo, nodes: nodes.slice(end - PAGE_SIZE, end) } } } };
    }
    if (query.includes('pullRequests(')) {
      const nodes = github.pulls
        .filter(({ head }) => head === variables.headRefName)
        .map(({ number, url, head, base }) => ({
          number,
          url,
          state: 'OPEN',
          headRefName: head,
          baseRefName: base,
          headRepositoryOwner: { login: 'acme' },
        }));
      return { repository: { pullRequests: { nodes }, defaultBranchRef: { name: 'main' } } };
    }
    const repository = {
      id: 'R_1',
      name: 'sample',
      owner: { login: 'acme' },
      viewerPermission: 'WRITE',
      defaultBranchRef: { name: 'main' },
    };
    return query.includes('repo_000') ? { viewer: { login: 'owner' }, repo_000: repository } : { repository };
  }

  function replyTo(url: URL, body: string): Reply | undefined {
    if (url.pathname === '/graphql') return { body: { data: graphql(JSON.parse(body)) } };
    for (const [route, reply] of Object.entries(ROUTES)) {
      const match = new RegExp(`^${API}${route}$`).exec(url.pathname);
      if (match) return reply(decodeURIComponent(match[1] ?? ''), url);
    }
    return undefined;
  }

  const server = http.createServer(async (request, response) => {
    const sent = await text(request);
    github.requests.push(`${request.method} ${request.url}`);
    const reply = github.mishaps.shift() ?? replyTo(new URL(request.url, 'https://api.github.com'), sent);
    const { status = 200, headers, body = '' } = reply ?? { status: 404, body: { message: 'Not Found' } };
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(socket).unref(), 'listening');
  return github;
}
