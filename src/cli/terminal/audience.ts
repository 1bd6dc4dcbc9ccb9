// A person at a terminal: live progress, and decisions asked in place.
import { PassThrough } from 'node:stream';
import { required } from '../../core/base/errors';
import type { DecisionView, Summary } from '../../core/views/summary';
import type { Audience, Controls } from '../follow';
import type { Output, Streams } from '../output';
import { attentionLines, decisionContext } from '../text/decision';
import type { Line } from '../text/lines';
import { askDecision, withdrawPrompt } from './ask';
import { dashboard, FRAME_MS } from './dashboard';
import { CTRL_C, holdKeyboard } from './keys';
import { type LiveRegion, openLiveRegion } from './live-region';

export class TerminalAudience implements Audience {
  readonly answers = true;
  readonly #streams: Streams;
  readonly #controls: Controls;
  readonly #region: LiveRegion;
  readonly #frames = setInterval(() => this.#nextFrame(), FRAME_MS);
  readonly #releaseKeyboard: () => void;
  #run: Summary | undefined;
  /** Lines for the next frame. They pile up while a prompt has the screen. */
  #news: Line[] = [];
  /** The frame or the question that has the screen. */
  #onScreen: Promise<void> | undefined;
  /** It gets its keys through a stream of its own, since on the real one it throws when the terminal closes. */
  #prompt: { decision: string; input: PassThrough; withdrawn: boolean } | undefined;
  #isLeaving = false;

  constructor(output: Output, controls: Controls) {
    this.#streams = required(output.terminal, 'a terminal');
    this.#controls = controls;
    this.#region = openLiveRegion(this.#streams.stderr, output);
    this.#releaseKeyboard = holdKeyboard(this.#streams.stdin, (keys) => this.#onKeys(keys));
  }

  show(run: Summary, news: string[]): void {
    this.#run = run;
    this.#news.push(...news);
    if (!run.decisions.some(({ id }) => id === this.#prompt?.decision)) this.#withdraw();
  }

  async close(): Promise<void> {
    clearInterval(this.#frames);
    this.#withdraw();
    await this.#onScreen;
    this.#releaseKeyboard();
    this.#draw([]);
  }

  #nextFrame(): void {
    const run = this.#run;
    if (!run || this.#onScreen) return;
    const [decision] = this.#isLeaving || run.end || run.paused !== null ? [] : run.decisions;
    const showing = decision
      ? this.#ask(run, decision)
      : dashboard(run, Date.now(), this.#streams.stderr.columns).then((rows) => this.#draw(rows));
    this.#onScreen = showing.finally(() => (this.#onScreen = undefined));
  }

  #draw(rows: Line[]): void {
    this.#region.draw(this.#news.splice(0), rows);
  }

  async #ask(run: Summary, decision: DecisionView): Promise<void> {
    const prompt = { decision: decision.id, input: new PassThrough(), withdrawn: false };
    this.#prompt = prompt;
    this.#news.push(...decisionContext(run, decision), ...attentionLines(run, decision));
    this.#draw([]);
    const request = await askDecision({ input: prompt.input, output: this.#streams.stderr }, run, decision);
    this.#prompt = undefined;
    if (prompt.withdrawn) return;
    if (request.type === 'pause') this.#pause();
    else await this.#controls.request(request);
    if (request.type !== 'answer' || request.option !== 'later') return;
    this.#isLeaving = true;
    this.#controls.leave();
  }

  #withdraw(): void {
    if (!this.#prompt) return;
    this.#prompt.withdrawn = true;
    withdrawPrompt(this.#prompt.input);
  }

  #pause(): void {
    this.#isLeaving = true;
    this.#controls.pause();
  }

  #onKeys(keys: string): void {
    const awaitsQuota = this.#run?.actions.includes('retry');
    if (this.#prompt) this.#prompt.input.write(keys);
    else if (keys.includes(CTRL_C)) this.#pause();
    else if (keys === 'r' && awaitsQuota) void this.#controls.request({ type: 'retry-now' });
  }
}
