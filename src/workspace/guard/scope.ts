import path from 'node:path';
import { listOf } from '../../core/base/text';
import type { Scope } from '../../core/contract/contract';
import type { Violation } from '../../core/model/readings';
import { manifestsLockedBy } from '../toolchain/dependencies';
import { matcher, type PathTest } from './globs';

interface ScopeRequest {
  folder: string;
  scoped: string[];
  scope: Scope;
  taskScope: string[];
  alsoAllowed: string[];
}

export function outsideScope({ folder, scoped, scope, taskScope, alsoAllowed }: ScopeRequest): Violation[] {
  const within = (globs: string[]): PathTest =>
    globs.length === 0 ? () => true : withLockfiles(matcher(globs, folder), scoped);
  const [isProhibited, inContract, inTask] = [
    matcher(scope.prohibited, folder),
    within(scope.allowed),
    within(taskScope),
  ];
  const widened = new Set(alsoAllowed);

  return scoped.flatMap((file): Violation[] => {
    const violation = (rule: string, claim: string): Violation[] => [
      { source: 'scope', rule, file, line: null, quote: null, claim: `${file} was changed, ${claim}` },
    ];
    if (isProhibited(file))
      return violation('prohibited', `which the contract prohibits (${listOf(scope.prohibited)})`);
    if (!inContract(file)) return violation('outside-scope', `which is outside the scope (${listOf(scope.allowed)})`);
    return inTask(file) || widened.has(file)
      ? []
      : violation('outside-scope', `which is outside the task's scope (${listOf(taskScope)})`);
  });
}

/** A manifest in scope brings the lockfile beside it or, when it changed, that of its workspace. */
function withLockfiles(inScope: PathTest, changed: string[]): PathTest {
  return (file) => {
    const home = path.posix.dirname(file);
    const isMember = (other: string): boolean => home === '.' || other.startsWith(`${home}/`);
    const brings = (manifest: string): boolean =>
      inScope(path.posix.join(home, manifest)) ||
      changed.some((other) => path.posix.basename(other) === manifest && isMember(other) && inScope(other));
    return inScope(file) || manifestsLockedBy(file).some(brings);
  };
}
