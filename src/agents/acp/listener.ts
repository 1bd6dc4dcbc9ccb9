// Follows one ACP session: joins the pieces of its messages and tool calls, and answers its requests for permission.
import type {
  ContentChunk,
  PromptResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { traitsOf } from '../../core/model/known-agents';
import { outputLines, ranLine, toolLine } from '../activity';
import type { AgentRequest } from '../agent';
import { accessOf } from '../roles';
import { figure, shareOf } from '../usage';
import { type Action, changesFiles, isPermitted, ruleFor } from './permissions';
import { TokenCount } from './tokens';

const LONGEST_MESSAGE_CHARS = 16 * 1024 * 1024;
const SHELL_INPUT = z.object({ command: z.string() });

type Tracked = Action & { shown: boolean; running: boolean };

export class Listener {
  /** The rules that would have allowed what was refused. */
  readonly denials: string[] = [];
  /** The session's total, where the agent knows its model's price. */
  costUsd: number | null = null;
  /** Its last words, where those were its program's report of an error. */
  error: string | null = null;

  private message = '';
  private unfinishedLine = '';
  private readonly calls = new Map<string, Tracked>();
  private readonly tokens = new TokenCount();

  /** `onForbiddenWrite` hears of a file that was changed, without asking, in a read-only role. */
  constructor(
    private readonly request: AgentRequest,
    private readonly top: string,
    private readonly onForbiddenWrite: (action: Action) => void,
  ) {}

  hear(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' || update.sessionUpdate === 'agent_thought_chunk') {
      this.tokens.hearChunk(update);
      this.hearWords(update, update.sessionUpdate === 'agent_message_chunk');
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      if (update.sessionUpdate === 'tool_call') this.takeMessage();
      this.hearCall(update);
    } else if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD' && update.cost.amount > 0) {
      this.costUsd = figure.parse(update.cost.amount);
    }
    this.report();
  }

  hearResponse(response: PromptResponse): void {
    this.tokens.hearResponse(response);
    this.calls.clear();
    this.report();
  }

  /** What the agent has said since its last tool call. */
  takeMessage(): string {
    const { message } = this;
    this.request.onActivity(this.unfinishedLine);
    this.message = this.unfinishedLine = '';
    return message;
  }

  decide({ toolCall, options }: RequestPermissionRequest): RequestPermissionResponse {
    const action = this.track(toolCall);
    const permitted = isPermitted(action, this.request, this.top);
    if (!permitted) {
      this.denials.push(ruleFor(action));
      this.request.onActivity(`Belay denied ${ruleFor(action)}`);
    }
    action.running = permitted;
    this.report();
    // "Always" could be saved in the person's own settings.
    const option = options.find(({ kind }) => kind === (permitted ? 'allow_once' : 'reject_once'));
    return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
  }

  private report(): void {
    const usage = { tokens: this.tokens.total, costUsd: shareOf(this.costUsd, this.request.thread?.costUsd) };
    if (usage.tokens !== null || usage.costUsd !== null) this.request.onUsage(usage);
    this.request.onSignOfLife([...this.calls.values()].some(({ running }) => running));
  }

  private hearWords({ content }: ContentChunk, isMessage: boolean): void {
    if (content.type !== 'text') return;
    const isRemark = traitsOf(this.request.config).remarks?.test(content.text) ?? false;
    this.error = isRemark && content.text.startsWith('Error') ? content.text : null;
    // A remark has no newline, and the reply may come next. Inside the reply, such words are the model's.
    const text = isRemark && !this.message.includes('{') ? `${content.text}\n` : content.text;
    if (isMessage && this.message.length < LONGEST_MESSAGE_CHARS) this.message += text;
    const lineEnd = text.lastIndexOf('\n');
    if (lineEnd >= 0) {
      this.request.onActivity(this.unfinishedLine + text.slice(0, lineEnd));
      this.unfinishedLine = '';
    }
    if (this.unfinishedLine.length < LONGEST_MESSAGE_CHARS) this.unfinishedLine += text.slice(lineEnd + 1);
  }

  private hearCall(update: ToolCallUpdate): void {
    const call = this.track(update);
    // Some agents run a command without ever saying that it has begun.
    call.running ||= update.status === 'in_progress' || call.kind === 'execute';
    if (!update.status || update.status === 'pending') return;
    if (!call.shown) this.request.onActivity(describe(call, this.request.cwd));
    call.shown = true;
    if (update.status === 'in_progress') return;
    this.calls.delete(update.toolCallId);
    if (update.status === 'failed') this.request.onActivity(outputLines(textOf(update)));
    else if (changesFiles(call) && accessOf(this.request) === 'read-only') this.onForbiddenWrite(call);
  }

  /** Each update carries only what is new. */
  private track({ toolCallId, kind, title, rawInput, locations }: ToolCallUpdate): Tracked {
    const call = this.calls.get(toolCallId) ?? { kind: 'other', subject: '', paths: [], shown: false, running: false };
    if (kind && kind !== 'other') call.kind = kind;
    call.subject = SHELL_INPUT.safeParse(rawInput).data?.command ?? title ?? call.subject;
    if (locations?.length) call.paths = locations.map((location) => location.path);
    this.calls.set(toolCallId, call);
    return call;
  }
}

function describe({ kind, subject, paths }: Action, cwd: string): string {
  if (kind === 'execute') return ranLine(subject);
  return kind === 'other' ? subject : toolLine(kind.charAt(0).toUpperCase() + kind.slice(1), paths[0] ?? subject, cwd);
}

function textOf({ content }: ToolCallUpdate): string {
  return (content ?? [])
    .map((part) => (part.type === 'content' && part.content.type === 'text' ? part.content.text : ''))
    .join('\n');
}
