// Lists and signals the machine's live processes, in the way that each system offers.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export interface ProcessRow {
  pid: number;
  parent: number;
  /** Its session or process group, where the system has them. */
  group: number | null;
  /** Tells a process from a later one with the same id. It is epoch milliseconds on Windows. */
  birth: number;
  /** Text that includes its environment, where that can be read. Null while it is changing from one program to another. */
  environment(): string | null;
}

const PATIENCE_MS = 15_000;
const WINDOWS_QUERY =
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object ' +
  "{ '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }";

export interface Processes {
  /** Empty where the table is out of reach. */
  list(): Promise<ProcessRow[]>;
  /** Whether the process was there to take it. */
  signal(pid: number, name: NodeJS.Signals | 0): boolean;
  /** What can be done about a living root and its descendants without the table. */
  endUnlisted(root: number): Promise<unknown>;
}

export function processesOf(platform: NodeJS.Platform, run = outputOf): Processes {
  if (platform === 'win32') return { ...onWindows(run), signal };
  const ps = ['-axww', platform === 'darwin' ? '-E' : '-e', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='];
  return {
    list: async () => (platform === 'linux' ? readProc() : parsePsTable(await run('/bin/ps', ps))),
    signal,
    endUnlisted: (root) => Promise.resolve(signal(-root, 'SIGKILL')),
  };
}

/** A company's policy may forbid PowerShell. The full paths keep a project's own files from posing as these programs. */
function onWindows(run: typeof outputOf): Omit<Processes, 'signal'> {
  const system32 = (file: string): string => path.win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', file);
  const query = ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY];
  return {
    list: async () => parseWindowsTable(await run(system32('WindowsPowerShell/v1.0/powershell.exe'), query)),
    endUnlisted: (root) => run(system32('taskkill.exe'), ['/T', '/F', '/PID', String(root)]),
  };
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    // It has just gone, or it now belongs to another user.
    return false;
  }
}

function outputOf(program: string, args: string[]): Promise<string> {
  // The program lists itself too, and must not pass for a part of a run.
  const env = { ...process.env, LC_ALL: 'C', BELAY_RUN: undefined };
  const options = { env, timeout: PATIENCE_MS, maxBuffer: Infinity, windowsHide: true };
  return new Promise((resolve) => {
    execFile(program, args, options, (error, stdout) => resolve(error ? '' : stdout)).stdin?.end();
  });
}

/** /proc is memory, where a synchronous read is several times cheaper than a trip through the thread pool. */
function readProc(): ProcessRow[] {
  const listPids = (): string[] => readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const first = new Set(listPids());
  const kernels = kernelThreads();
  const rows = [...first].filter((pid) => !kernels.has(pid)).flatMap(readProcEntry);
  // A daemon forks and exits. If it did so just now, the first list has only the parent, which was gone when read.
  const late = listPids().filter((pid) => !first.has(pid));
  return [...rows, ...late.flatMap(readProcEntry)];
}

/** They are often most of the table, and no part of any run. A container shows none, and its process 2 is another. */
function kernelThreads(): Set<string> {
  const isKernel = readProcFile('2', 'stat')?.startsWith('2 (kthreadd) S 0 0 0 ');
  return new Set(isKernel ? readProcFile('2', 'task/2/children')?.split(' ') : []);
}

function readProcEntry(pid: string): ProcessRow[] {
  const stat = readProcFile(pid, 'stat');
  if (!stat) return [];
  // The program's name comes first, in brackets, and may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, , session] = fields;
  if (state === 'Z' || state === 'X') return [];
  const mayBeInExec = (state === 'R' || state === 'D') && session !== '0';
  const environment = (): string | null => {
    const text = readProcFile(pid, 'environ');
    return text === '' && mayBeInExec ? null : (text ?? '');
  };
  return [{ pid: Number(pid), parent: Number(parent), group: Number(session), birth: Number(fields[19]), environment }];
}

/** Null if the process has gone, or is another user's. */
function readProcFile(pid: string, name: string): string | null {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return null;
  }
}

export function parsePsTable(table: string): ProcessRow[] {
  const rows = table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) (.*)$/gm);
  return [...rows].map(([, pid, parent, group, started = '', rest = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    birth: Date.parse(started),
    environment: () => rest,
  }));
}

export function parseWindowsTable(table: string): ProcessRow[] {
  return [...table.matchAll(/^(\d+) (\d+) (\d+)\r?$/gm)].map(([, pid, parent, birth]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: null,
    birth: Number(birth),
    environment: () => '',
  }));
}
