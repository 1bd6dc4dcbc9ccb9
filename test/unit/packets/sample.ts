// Runs in any state that a packet or a report has to describe, made from events and without an engine.
import assert from 'node:assert/strict';
import { composePrompt } from '../../../src/agents/packets/compose';
import type { Contract } from '../../../src/core/contract/contract';
import { validateContract } from '../../../src/core/contract/validate';
import { rebuild, type Event } from '../../../src/core/events/evolve';
import { begin } from '../../../src/core/inputs/decide';
import type { AgentConfig } from '../../../src/core/model/agents';
import type { Evidence } from '../../../src/core/model/evidence';
import type { Claim, RoundResult } from '../../../src/core/model/finding';
import { policyFor } from '../../../src/core/model/policy';
import { placeOf } from '../../../src/core/model/lookup';
import type { Run } from '../../../src/core/model/run';
import { ROLES, type Role, type Settings, type Setup } from '../../../src/core/model/setup';
import type { Call } from '../../../src/core/model/steps';
import { NO_TOOLCHAIN } from '../../../src/core/model/toolchain';
import { callTo } from '../../../src/core/rules/common/calls';
import { PROJECT_ROOT } from '../../support/scratch';

export const UNIT = { id: 'unit', command: ['npm', 'test'] };
/** Assembled here, so that no scanner takes this file for a leak. */
export const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');

export function contractWith(more: object = {}): Contract {
  const { contract, faults } = validateContract({ objective: 'Make sum add', checks: [UNIT], ...more });
  assert.ok(contract, JSON.stringify(faults));
  return contract;
}

function settings(): Settings {
  const agent = (vendor: string): AgentConfig => ({
    type: 'command',
    command: [vendor],
    vendor,
    review_sandbox: 'read-only',
  });
  const roles = Object.fromEntries(ROLES.map((role) => [role, role === 'reviewer' ? 'critic' : 'maker']));
  return {
    agents: { maker: agent('maker'), critic: agent('critic') },
    roles: roles as Record<Role, string>,
    ...{
      setup: [],
      prepare: [],
      guard: [],
      rope: 3,
      workers: null,
      isolation: null,
      limits: {},
      notify: { command: [] },
    },
    proof: { require_failing_test: false },
    timeouts: { turn_seconds: 3600, review_seconds: 1200 },
    review: { require_cross_vendor: false, fallback: null, per_task: false, instructions: '' },
  };
}

/** The run after `events`, which a test may then change in place. Its first checkpoint is the tree `start`. */
export function runAfter(events: Event[] = [], more: Partial<Setup> = {}): Run {
  const { preset = 'contract', contract = contractWith() } = more;
  const setup: Setup = {
    id: '20260101-090000-000-ab1c',
    edition: 2,
    toolchain: NO_TOOLCHAIN,
    goal: contract?.objective ?? 'Make sum add',
    ...{ preset, policy: policyFor(preset), contract, settings: settings() },
    ...{ planOnly: false, autopilot: false, demo: false, profile: null, source: null, previous: null },
    ...{ givenChecks: [], projectChecks: [], limits: {}, prompts: {} },
    site: { root: '/repo', folder: '', worktrees: '/state/worktrees', ignored: [], reviewBase: null },
    ...more,
  };
  const at = Date.UTC(2026, 0, 1, 9);
  const { started, events: opening } = begin(setup, at);
  const adoption = opening.filter(({ type }) => type === 'contract-adopted');
  const run = structuredClone(rebuild(started, [...adoption, ...events.map((event) => ({ ...event, at }))]));
  run.checkpoints.push({ name: 'start', tree: 'start', task: null, changes: 0, unjudged: {}, at });
  placeOf(run, 'checkout').tree ??= 'start';
  return run;
}

export function evidence(result: Evidence['result'], more: Partial<Evidence> = {}): Evidence {
  const blank = { exitCode: 0, summary: '', metric: null, tests: null, errorClass: '', excerpt: '', durationMs: 1 };
  return { ...blank, result, tree: 'start', stepId: 'S1', unknowns: 0, ...more };
}

export function raised(id: string, more: Partial<Claim> = {}): Event {
  const claim: Claim = {
    ...{ id, source: 'reviewer', severity: 'M', salience: 2, claim: `Claim of ${id}`, requiredAction: `Mend ${id}` },
    ...{ file: 'src/sum.js', line: 1, quote: 'a + b', confirmed: true, tree: null },
    ...{ supersedes: null, plan: null, guard: null },
    ...more,
  };
  return { type: 'finding-raised', claim, round: 1, roundsOpen: 0 };
}

export function turn(task: string, summary: string, status: 'done' | 'continue' = 'done'): Event {
  const reply = { status, summary, responses: [], choices: [], triggers: [] };
  return { type: 'turn-taken', task, reply, findings: [], denials: [] };
}

/** Opens a round on the tree `tree-<number>`. */
export function opened(number: number, remaining: string[] = []): Event {
  const round = { number, phase: 'code' as const, subject: `tree-${number}`, findings: [], remaining, amendments: 0 };
  return { type: 'round-opened', round };
}

export function closed(
  reviewer: Partial<RoundResult['reviewers'][number]> = {},
  more: Partial<RoundResult> = {},
): Event {
  const usual = {
    role: 'reviewer' as const,
    lens: null,
    agent: 'critic',
    vendor: 'critic',
    effort: null,
    fallbackFor: null,
  };
  const reviewers = [{ ...usual, verdict: 'reject', summary: 'Read it.', ...reviewer }];
  return { type: 'round-closed', result: { reviewers, raised: [], resolved: [], stillOpen: [], ...more } };
}

export interface Composed {
  instructions: string;
  packet: string;
  /** By the path that the packet names. */
  attached: Record<string, string>;
}

/** Unless `files` gives paths and their added text, a diff says which two trees it is between. */
export async function compose(
  run: Run,
  role: Role,
  call: Partial<Call> = {},
  files?: Record<string, string>,
): Promise<Composed> {
  const attached: Record<string, string> = {};
  const task = role === 'worker' || role === 'recovery' ? 'T1' : null;
  const prompt = await composePrompt(run, callTo(run, role, 'key', { task, readOnly: role !== 'worker', ...call }), {
    installDir: PROJECT_ROOT,
    env: { DEPLOY_TOKEN: 'correct-horse-battery' },
    async changes(from, to) {
      const entries = Object.entries(files ?? { 'src/sum.js': `from ${from} to ${to}` });
      return {
        files: entries.map(([path]) => ({ path, status: 'modified', added: 1, removed: 0 })),
        patch: entries.map(([path, text]) => `diff --git a/${path} b/${path}\n@@ -0,0 +1 @@\n+${text}\n`),
      };
    },
    ruleFiles: async () => [],
    withoutRun: async (tree) => `${tree} without the run`,
    async attach(name, text) {
      attached[`/attached/${name}`] = (attached[`/attached/${name}`] ?? '') + text;
      return `/attached/${name}`;
    },
  });
  return { ...prompt, attached };
}

export function holds(text: string, present: (string | RegExp)[], absent: (string | RegExp)[] = []): void {
  const has = (sought: string | RegExp): boolean =>
    typeof sought === 'string' ? text.includes(sought) : sought.test(text);
  const wrong = { missing: present.filter((sought) => !has(sought)), unwanted: absent.filter(has) };
  assert.deepEqual(
    wrong,
    { missing: [], unwanted: [] },
    `${String(wrong.missing)} missing; ${String(wrong.unwanted)} unwanted:\n${text.slice(0, 6000)}`,
  );
}
