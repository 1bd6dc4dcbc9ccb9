// A scripted stand-in for the Anthropic Messages and OpenAI Responses APIs, on loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

type Json = Record<string, unknown>;

/** Something that a model does, which each agent is told in terms of its own tools. */
type Action =
  | { say: string }
  | { reply: object }
  | { write: string; content: string }
  | { shell: string; options?: Json }
  | { tool: string; input: Json };

type Mishap =
  | { status: number; error: Json; headers?: Record<string, string> }
  | { stream: 'cut' | 'stalled' }
  | { streamError: Json };

export type Move = Action | Mishap;

/** Each request takes the next move, and the last one repeats. */
export type Script = (Move | ((request: ModelRequest) => Move))[];

interface Tool {
  name: string;
  type?: string;
  namespace?: string;
  tools?: Tool[];
  input_schema?: Json;
}

export interface ModelRequest {
  body: Json;
  /** The whole body, for finding what the model was told. */
  text: string;
  tools: Tool[];
}

export interface ModelServer {
  url: string;
  /** Those since the script was last set. */
  requests: ModelRequest[];
  play(script: Script): void;
  /** Resolves when the next request has been answered. */
  answered(): Promise<unknown>;
  close(): void;
}

/** What one answer adds to an agent's count. */
export const TOKENS_PER_ANSWER = 1050;

type Send = (type: string, data?: Json) => void;

interface Api {
  /** The events up to the point where a stream can break. */
  begin(send: Send, request: ModelRequest): void;
  finish(send: Send, action: Action, request: ModelRequest): void;
  fail(send: Send, error: Json): void;
}

const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;
const toolNamed = (request: ModelRequest, name: string): Tool | undefined =>
  request.tools.find((tool) => tool.name === name);
const wordsOf = (action: { say: string } | { reply: object }): string =>
  'say' in action ? action.say : JSON.stringify(action.reply);

/** Each agent has names of its own for its tools. */
function anthropicCall(action: Action, request: ModelRequest): { name: string; input: object } | string {
  const isOpenCode = toolNamed(request, 'read') !== undefined;
  const isCopilot = toolNamed(request, 'view') !== undefined;
  if ('tool' in action) return { name: action.tool, input: action.input };
  if ('shell' in action) {
    const input = { command: action.shell, description: 'Run it', ...action.options };
    return { name: isOpenCode || isCopilot ? 'bash' : 'Bash', input };
  }
  if ('write' in action) {
    if (isCopilot) return { name: 'create', input: { path: action.write, file_text: action.content } };
    return isOpenCode
      ? { name: 'write', input: { filePath: action.write, content: action.content } }
      : { name: 'Write', input: { file_path: action.write, content: action.content } };
  }
  const isStructured = 'reply' in action && toolNamed(request, 'StructuredOutput');
  return isStructured ? { name: 'StructuredOutput', input: action.reply } : wordsOf(action);
}

const ANTHROPIC: Api = {
  begin(send, { body }) {
    const usage = {
      input_tokens: 400,
      cache_creation_input_tokens: 200,
      cache_read_input_tokens: 400,
      output_tokens: 1,
    };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model: body.model, content: [], usage };
    send('message_start', { message });
  },
  finish(send, action, request) {
    const call = anthropicCall(action, request);
    const [block, delta, stopReason] =
      typeof call === 'string'
        ? [{ type: 'text', text: '' }, { type: 'text_delta', text: call }, 'end_turn']
        : [
            { type: 'tool_use', id: newId('toolu'), name: call.name, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
            'tool_use',
          ];
    send('content_block_start', { index: 0, content_block: block });
    send('content_block_delta', { index: 0, delta });
    send('content_block_stop', { index: 0 });
    send('message_delta', { delta: { stop_reason: stopReason, stop_sequence: null }, usage: { output_tokens: 50 } });
    send('message_stop');
  },
  fail: (send, error) => send('error', { error }),
};

function codexCall(name: string, input: Json | string, request: ModelRequest): Json {
  const tool = toolNamed(request, name);
  // Newer models get a single tool, which runs JavaScript that calls the others.
  if (!tool && toolNamed(request, 'exec')) {
    return codexCall('exec', `text(await tools.${name}(${JSON.stringify(input)}));`, request);
  }
  const call = { id: newId('fc'), call_id: newId('call'), name, namespace: tool?.namespace };
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', input }
    : { ...call, type: 'function_call', arguments: JSON.stringify(input) };
}

function codexItem(action: Action, request: ModelRequest): Json {
  if ('tool' in action) return codexCall(action.tool, action.input, request);
  if ('shell' in action) return codexCall('exec_command', { cmd: action.shell, ...action.options }, request);
  if ('write' in action) {
    const added = action.content.trimEnd().replace(/^/gm, '+');
    return codexCall(
      'apply_patch',
      `*** Begin Patch\n*** Add File: ${action.write}\n${added}\n*** End Patch\n`,
      request,
    );
  }
  const content = [{ type: 'output_text', text: wordsOf(action), annotations: [] }];
  return { type: 'message', id: newId('msg'), role: 'assistant', content };
}

const OPENAI: Api = {
  begin: (send) => send('response.created', { response: { id: newId('resp') } }),
  finish(send, action, request) {
    const usage = {
      input_tokens: 1000,
      input_tokens_details: { cached_tokens: 400 },
      output_tokens: 50,
      output_tokens_details: { reasoning_tokens: 10 },
      total_tokens: TOKENS_PER_ANSWER,
    };
    send('response.output_item.done', { output_index: 0, item: codexItem(action, request) });
    send('response.completed', { response: { id: newId('resp'), status: 'completed', usage } });
  },
  fail: (send, error) => send('response.failed', { response: { id: newId('resp'), status: 'failed', error } }),
};

function answer(api: Api, move: Move, request: ModelRequest, response: http.ServerResponse): void {
  if ('status' in move) return sendJson(response, move.status, { type: 'error', error: move.error }, move.headers);
  // Claude Code asks again without streaming when a stream breaks, and that must break too.
  if (!request.body.stream) return void response.destroy();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send: Send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  api.begin(send, request);
  if ('stream' in move) {
    if (move.stream === 'cut') response.write('\n', () => response.destroy());
    return;
  }
  if ('streamError' in move) api.fail(send, move.streamError);
  else api.finish(send, move, request);
  response.end();
}

function sendJson(response: http.ServerResponse, status: number, body: Json, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** Codex offers its tools beside the input or inside it, and may group them in namespaces. */
function toolsIn(body: Json): Tool[] {
  const holders = [body, ...(Array.isArray(body.input) ? body.input : [])] as { tools?: Tool[] }[];
  return holders
    .flatMap((holder) => holder.tools ?? [])
    .flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? [tool]);
}

export async function startModelServer(firstScript: Script = []): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  let script = firstScript;

  async function serve(incoming: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const sent = await text(incoming).catch(() => '');
    const endpoint = incoming.url?.split('?')[0]?.split('/').at(-1);
    if (endpoint === 'count_tokens') return sendJson(response, 200, { input_tokens: 1000 });
    const api = endpoint === 'messages' ? ANTHROPIC : endpoint === 'responses' ? OPENAI : null;
    const next = script[Math.min(requests.length, script.length - 1)];
    if (!api || !next || sent === '') return sendJson(response, 404, { error: { message: 'Not scripted' } });
    const body = JSON.parse(sent) as Json;
    const request = { body, text: sent, tools: toolsIn(body) };
    requests.push(request);
    answer(api, typeof next === 'function' ? next(request) : next, request, response);
    server.emit('answered');
  }

  const server = http.createServer((incoming, response) => void serve(incoming, response));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    play(next) {
      script = next;
      requests.length = 0;
    },
    answered: () => once(server, 'answered'),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
