import { stat } from 'node:fs/promises';
import path from 'node:path';
import { textOf } from '../toolchain/disk';
import type { Invocation } from '../toolchain/invocations';

const LARGEST_REPORT_BYTES = 16 * 1024 * 1024;

/**
 * Notes the XML files that a command names, before it runs. The function that is returned reads those that have been
 * written since: one left by an earlier run says nothing about this one.
 */
export async function watchReportFiles(
  invocations: readonly Invocation[],
  cwd: string,
): Promise<() => Promise<string[]>> {
  const named = invocations.flatMap((invocation) =>
    invocation.words.flatMap((word) => {
      const name = word.split('=').at(-1) ?? '';
      return name.endsWith('.xml') ? [path.resolve(cwd, invocation.cwd, name)] : [];
    }),
  );
  const files = [...new Set(named)];
  const before = await Promise.all(files.map(versionOf));
  return async () => {
    const after = await Promise.all(files.map(versionOf));
    const fresh = files.filter((_, index) => after[index] !== null && after[index] !== before[index]);
    return (await Promise.all(fresh.map(textOf))).filter((text) => text !== null);
  };
}

async function versionOf(file: string): Promise<bigint | null> {
  const entry = await stat(file, { bigint: true }).catch(() => null);
  return entry?.isFile() && entry.size <= LARGEST_REPORT_BYTES ? entry.ctimeNs : null;
}
