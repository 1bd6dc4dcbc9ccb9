import type { AcpAgent } from '../../core/model/agents';
import { startAgent, type Surroundings } from '../agent-process';
import { doesNotRun, type Examination } from '../examination';
import { versionOf } from './connection';

export async function examineAcp(
  config: AcpAgent,
  program: string,
  where: Surroundings,
): Promise<Partial<Examination>> {
  const agent = startAgent(where, config.command.with(0, program));
  try {
    return { version: await versionOf(agent) };
  } catch {
    const remedy = 'Check that its command starts it in ACP mode, as `opencode acp` does.';
    return { problem: `${doesNotRun(program, await agent.ended, where)} ${remedy}` };
  }
}
