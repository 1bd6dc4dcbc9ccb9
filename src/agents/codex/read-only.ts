// The ways round Codex's read-only sandbox that a person's own settings open: MCP servers run outside it, and so do
// commands that a rule allows.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../system/process';
import { ask, type Surroundings } from '../agent-process';
import { parseJson } from '../lines';
import { settingsAmong } from './arguments';
import { codexHome } from './own-settings';

const SERVERS = z.array(z.object({ name: z.string(), transport: z.object({ type: z.string() }) })).catch([]);

/** Arguments that turn off every MCP server. Codex has no switch for them all. */
export async function withoutMcpServers(where: Surroundings, program: string, extraArgs: string[]): Promise<string[]> {
  const { stdout } = await ask(where, [program, 'mcp', 'list', '--json', ...settingsAmong(extraArgs)]);
  // A plugin's server has no entry to merge with, and an entry is invalid without a transport.
  const entries = SERVERS.parse(parseJson(stdout)).map(
    ({ name, transport }) =>
      `${JSON.stringify(name)} = { enabled = false, ${transport.type === 'stdio' ? 'command' : 'url'} = "off" }`,
  );
  return entries.length === 0 ? [] : ['-c', `mcp_servers={ ${entries.join(', ')} }`];
}

/** A file of the person's rules that lets some command out of the sandbox, or null. */
export async function permissiveRulesFile(env: Environment): Promise<string | null> {
  const folder = path.join(codexHome(env), 'rules');
  for (const name of await readdir(folder).catch(() => [])) {
    const file = path.join(folder, name);
    if (/decision\s*=\s*["']allow/.test(await readFile(file, 'utf8').catch(() => ''))) return file;
  }
  return null;
}
