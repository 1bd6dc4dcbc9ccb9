// The parts of Codex's event stream that Belay reads, and how they read in a transcript.
import * as z from 'zod';
import { outputLines, ranLine, toolLine } from '../activity';
import { figure } from '../usage';

const text = z.string().catch('');
const CHANGE_VERBS: Record<string, string> = { add: 'Write', delete: 'Delete' };

const ITEM = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['agent_message', 'reasoning']), text }),
  z.object({
    type: z.literal('command_execution'),
    id: text,
    command: text,
    aggregated_output: text,
    exit_code: figure,
  }),
  z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: text, kind: text })) }),
  z.object({ type: z.literal('mcp_tool_call'), id: text, server: text, tool: text }),
  z.object({ type: z.literal('web_search'), query: text }),
  z.object({ type: z.literal('error'), message: text }),
]);

export const CODEX_EVENT = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('item.started'), item: ITEM }),
  z.object({ type: z.literal('item.completed'), item: ITEM }),
  z.object({
    type: z.literal('turn.completed'),
    /** It adds up over a thread. Cached and reasoning tokens are already among these. */
    usage: z.object({ input_tokens: figure, output_tokens: figure }).nullable().catch(null),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: text }) }),
  /** Not final: Codex may recover from it. */
  z.object({ type: z.literal('error'), message: text }),
]);

export type CodexEvent = z.output<typeof CODEX_EVENT>;

export function describeEvent(event: CodexEvent, cwd: string): string {
  if (event.type === 'error') return event.message;
  if (event.type === 'item.completed') return describeItem(event.item, cwd);
  if (event.type !== 'item.started' || event.item.type !== 'command_execution') return '';
  return ranLine(event.item.command.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2'));
}

function describeItem(item: z.output<typeof ITEM>, cwd: string): string {
  switch (item.type) {
    case 'agent_message':
    case 'reasoning':
      return item.text;
    case 'command_execution':
      return item.exit_code === 0 ? '' : outputLines(item.aggregated_output);
    case 'file_change':
      return item.changes.map(({ kind, path }) => toolLine(CHANGE_VERBS[kind] ?? 'Edit', path, cwd)).join('\n');
    case 'mcp_tool_call':
      return toolLine(item.server, item.tool, cwd);
    case 'web_search':
      return toolLine('Search', item.query, cwd);
    case 'error':
      return item.message;
  }
}
