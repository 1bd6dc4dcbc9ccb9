// What the driver asks of an agent, and what each adapter gives back.
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { AgentConfig } from '../core/model/agents';
import type { AgentAnswer, AgentFault, Call, Thread } from '../core/model/steps';
import type { Environment, Launch } from '../system/process';

/** A figure that the agent did not report is null. */
export interface Usage {
  tokens: number | null;
  costUsd: number | null;
}

export interface AgentRequest<Config extends AgentConfig = AgentConfig> {
  config: Config;
  call: Call;
  rows: string[];
  /** The role's prompt. */
  instructions: string;
  /** This call's material. */
  packet: string;
  cwd: string;
  /** An existing folder for schema and prompt files. */
  scratchDir: string;
  /** Folders outside `cwd` that the agent has to read, such as the one that holds a long diff. */
  readableDirs: string[];
  /** What a worker may run, as a rule also with more arguments. */
  allowedCommands: string[][];
  /** Earlier denials that the person allowed. */
  allowedRules: string[];
  thread: Thread | null;
  /** This call's share of what the run has left. */
  budgetUsd: number | null;
  env: Environment;
  launch: Launch;
  /** Ends the agent. A reply that it has already given is still returned. */
  signal: AbortSignal;
  /** One or more readable lines of transcript, with no final newline. */
  onActivity(text: string): void;
  /** This call's total so far. The last report wins. */
  onUsage(usage: Usage): void;
  /** The agent has sent something. While it runs a command, it is expected to send nothing more. */
  onSignOfLife(isRunningCommand: boolean): void;
}

/** All of a request that is the driver's to give. */
export type DriversRequest = Omit<AgentRequest, 'onSignOfLife'>;

export interface Failure {
  fault: AgentFault;
}

export type AgentOutcome = { answer: Omit<AgentAnswer, 'locations'> } | Failure;

/** What an adapter heard, before the reply has been held against its role's schema. */
export type RawAnswer = (Omit<AgentAnswer, 'locations' | 'reply'> & { reply: unknown }) | Failure;

export function failure(kind: AgentFault['kind'], message: string, retryAt: number | null = null): Failure {
  return { fault: { kind, message, retryAt } };
}

/** Returns the file's path. Its name is unique, since calls that run side by side may share the folder. */
export async function writeScratchFile({ scratchDir }: AgentRequest, name: string, text: string): Promise<string> {
  const file = path.join(scratchDir, `${randomUUID().slice(0, 8)}-${name}`);
  await writeFile(file, text, { mode: 0o600 });
  return file;
}
