// Claude Code's permission rules: those that Belay grants, and those that would have allowed what was denied.
import path from 'node:path';
import * as z from 'zod';
import { commandLine } from '../../core/base/text';
import { takesArguments } from '../../core/contract/arguments';

/** A stretch of a command line up to the next `&&`, `||`, `;`, `|` or newline outside quotes. */
const SIMPLE_COMMAND = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|>&|[^'"\\;|&\n])+/gs;
const TRAILING_REDIRECTIONS = /(?:\s+\d?>>?\s*\S+)+$/;

/** On Windows its shell may be either. */
export const SHELLS = ['Bash', 'PowerShell'];
/** Settings that can run code. Claude Code wants a person's word for each edit there, whatever the rules say. */
const PROTECTED_PATH =
  /(?:^|[\s"'\\/])\.(?:claude|git|vscode|idea|husky|devcontainer|cargo|gitmodules|npmrc|mcp\.json|pre-commit-config\.yaml)(?:$|[\s"'\\/])/;
const FILE_COMMAND = /^\s*(?:mkdir|touch|rm|rmdir|mv|cp|sed)\s[^;&|]*$/;

const optionalText = z.string().optional().catch(undefined);

/** The fields of a tool's input that say what it acts on. */
export const TOOL_INPUT = z
  .object({
    command: optionalText,
    file_path: optionalText,
    notebook_path: optionalText,
    path: optionalText,
    pattern: optionalText,
    url: optionalText,
    description: optionalText,
  })
  .catch({});

/** The command itself, and the same with more arguments, such as the name of one test. */
export function rulesToRun(command: readonly string[]): string[] {
  const line = commandLine(command);
  const patterns = takesArguments(command) ? [line, `${line} *`] : [line];
  return SHELLS.flatMap((shell) => patterns.map((pattern) => shellRule(shell, pattern)));
}

export function ruleToRead(folder: string): string {
  return `Read(${absolutePattern(folder)}/**)`;
}

export function isProtected(tool: string, input: z.output<typeof TOOL_INPUT>, cwd: string): boolean {
  if (input.command) return FILE_COMMAND.test(input.command) && PROTECTED_PATH.test(input.command.replaceAll(cwd, ''));
  const file = input.file_path ?? input.notebook_path;
  return tool !== 'Read' && file !== undefined && PROTECTED_PATH.test(path.relative(cwd, path.resolve(cwd, file)));
}

export function rulesToAllow(tool: string, input: z.output<typeof TOOL_INPUT>): string[] {
  const file = input.file_path ?? input.notebook_path;
  if (SHELLS.includes(tool) && input.command) {
    // Claude Code judges each part of a compound command by itself.
    const parts = input.command.match(SIMPLE_COMMAND) ?? [];
    return parts.flatMap((part) =>
      part.trim() ? [shellRule(tool, part.trim().replace(TRAILING_REDIRECTIONS, ''))] : [],
    );
  }
  if (file) return [`${tool === 'Read' ? 'Read' : 'Edit'}(${absolutePattern(file)})`];
  if (input.path) return [ruleToRead(input.path)];
  if (input.url && URL.canParse(input.url)) return [`${tool}(domain:${new URL(input.url).hostname})`];
  return [tool];
}

function shellRule(shell: string, line: string): string {
  return `${shell}(${line.replace(/[\\()]/g, '\\$&')})`;
}

/** A rule starts an absolute path with two slashes, and writes C:\a as /c/a. */
function absolutePattern(file: string): string {
  const posix = file.replace(/^([A-Z]):(.*)/i, (_, drive: string, rest: string) => {
    return `/${drive.toLowerCase()}${rest.replaceAll('\\', '/')}`;
  });
  return posix.startsWith('/') ? `/${posix}` : posix;
}
