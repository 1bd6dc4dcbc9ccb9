// The protocol's field for tokens is a draft, so agents report them in three ways.
import * as z from 'zod';
import { figure } from '../usage';

const count = figure.transform((value) => Math.round(value ?? 0));
const USAGE = z.object({ usage: z.object({ totalTokens: count }) });
const QUOTA = z.object({ quota: z.object({ token_count: z.object({ input_tokens: count, output_tokens: count }) }) });

/** Counts one call's tokens. An agent may report the same ones in several ways, so the highest count stands. */
export class TokenCount {
  private runningTotal = 0;
  private byPrompt = 0;
  private byRequest = 0;

  /** Copilot CLI and OpenCode fill the protocol's `usage`, and Gemini CLI a field of its own for each prompt. */
  hearResponse(response: { _meta?: unknown }): void {
    this.runningTotal = Math.max(this.runningTotal, USAGE.safeParse(response).data?.usage.totalTokens ?? 0);
    const quota = QUOTA.safeParse(response._meta).data?.quota.token_count;
    this.byPrompt += quota ? quota.input_tokens + quota.output_tokens : 0;
  }

  /** Qwen Code sends an empty piece of a message after each request to its model. */
  hearChunk({ _meta }: { _meta?: unknown }): void {
    this.byRequest += USAGE.safeParse(_meta).data?.usage.totalTokens ?? 0;
  }

  get total(): number | null {
    return Math.max(this.runningTotal, this.byPrompt, this.byRequest) || null;
  }
}
