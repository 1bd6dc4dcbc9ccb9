import assert from 'node:assert/strict';
import path from 'node:path';
import pinned from './package.json';
import { type Examination, examineAgent } from '../../src/agents/examine';
import type { AgentConfig } from '../../src/core/model/agents';
import type { Environment } from '../../src/system/process';
import { programAgent, vendorAgent, withSupervisor } from '../support/agent-call';
import { put } from '../support/scratch';
import { useBench } from './bench';

describe('examining the real agents', () => {
  const bench = useBench();

  function examine(config: AgentConfig, more: Environment = {}): Promise<Examination> {
    const env = { ...bench.agents.env, ...more };
    return withSupervisor(env, ({ launch }) => examineAgent(config, bench.repo.root, env, launch));
  }

  it('says that an API key makes Claude Code metered, and how to log in without one', async () => {
    assert.deepEqual(await examine(vendorAgent('claude')), {
      path: path.join(bench.repo.base, 'bin/claude'),
      version: pinned.dependencies['@anthropic-ai/claude-code'],
      login: 'logged in (api_key)',
      billing: 'metered, because ANTHROPIC_API_KEY is set',
      problem: null,
    });
    const loggedOut = await examine(vendorAgent('claude'), { ANTHROPIC_API_KEY: undefined });
    assert.match(loggedOut.problem ?? '', /claude auth login/);
  });

  it('does not hold a missing login against Codex, and repeats no part of its key', async () => {
    const { version, problem } = await examine(vendorAgent('codex'));
    assert.deepEqual([version, problem], [pinned.dependencies['@openai/codex'], null]);

    put(path.join(bench.repo.base, 'home/.codex/auth.json'), '{"OPENAI_API_KEY": "sk-proj-qqqqqqqqqqqqqqqqqqqqqqqq"}');
    const withKey = await examine(vendorAgent('codex'));
    assert.equal(withKey.billing, 'metered, by API key');
    assert.doesNotMatch(JSON.stringify(withKey), /sk-|qqq/);
  });

  it('shakes hands with an ACP agent', async () => {
    const { version, problem } = await examine(programAgent('acp', ['opencode', 'acp']));
    assert.deepEqual([version, problem], [pinned.dependencies['opencode-ai'], null]);
  });

  it('gives the remedy for a program that is missing, broken or does not speak ACP', async () => {
    assert.match((await examine(vendorAgent('codex', { path: 'absent' }))).problem ?? '', /not found.*npm install/);
    assert.match((await examine(vendorAgent('claude', { path: 'false' }))).problem ?? '', /code 1.*npm install/);
    assert.match((await examine(programAgent('acp', ['true']))).problem ?? '', /ACP mode/);
  });
});
