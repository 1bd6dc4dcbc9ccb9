// What the groups of the command table share.
import type { Command } from 'commander';
import type { Action } from '../session';

export type Choose = (action: Action) => void;
export type RunId = string | undefined;

export function define(program: Command, usage: string, summary: string, ...examples: string[]): Command {
  const shown = ['\nExamples:', ...examples.map((example) => `  belay ${example}`)].join('\n');
  return program.command(usage).description(summary).addHelpText('after', shown);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
