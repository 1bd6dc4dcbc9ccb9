// A machine in memory: folders, trees and checks for the engine to act on, with a record of what really happened.
// Check `X` passes when the file `X` holds GOOD. Files under `test/` are guarded.
import { hashOf } from '../../../src/core/base/hash';
import { isRunnable } from '../../../src/core/contract/contract';
import { taskOf } from '../../../src/core/model/lookup';
import type { CheckOutcome, Violation } from '../../../src/core/model/readings';
import type { Run } from '../../../src/core/model/run';
import type { Originals, Place, Sighting, Work } from '../../../src/core/model/steps';
import { unverifiedChanges } from '../../../src/core/rules/execution/guard';

export type Files = Record<string, string>;
export type Edits = Record<string, string | null>;

export const GOOD = 'good';
/** As a test file's content: a skip marker, and an expectation changed to fit. */
export const SKIPPED = 'skipped';
export const FITTED = 'fitted';
/** As a checked file's content: the check times out, or rewrites the file once or every time. */
export const HANGS = 'hangs';
export const UNFORMATTED = 'unformatted';
export const RESTLESS = 'restless';

const differing = (a: Files, b: Files) =>
  [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((path) => a[path] !== b[path]);

export class Machine {
  readonly disks: Partial<Record<Place, Files>>;
  /** "check tree" for every check that ran and passed. */
  readonly passes = new Set<string>();
  checksRun = 0;
  branch = 'main';
  /** A worktree in which no check passes, as when dependencies are missing. */
  bareLanes = false;
  /** For a story: what a kind of work gives, in place of or on top of the usual result. */
  twists: Record<string, (usual, work, run: Run) => unknown> = {};
  readonly #trees = new Map<string, Files>();

  constructor(files: Files) {
    this.disks = { checkout: { ...files } };
  }

  treeOf(files: Files): string {
    const id = hashOf(Object.entries(files).sort()).slice(0, 12);
    this.#trees.set(id, { ...files });
    return id;
  }

  filesOf(tree: string): Files {
    return this.#trees.get(tree);
  }

  edit(place: Place, edits: Edits) {
    for (const [path, content] of Object.entries(edits)) {
      if (content === null || content === undefined) delete this.disks[place][path];
      else this.disks[place][path] = content;
    }
  }

  perform(run: Run, work: Exclude<Work, { kind: 'agent' | 'audit' }>) {
    const usual = this.#perform(run, work);
    return this.twists[work.kind]?.(usual, work, run) ?? usual;
  }

  #perform(run: Run, work: Exclude<Work, { kind: 'agent' | 'audit' }>) {
    switch (work.kind) {
      case 'observe':
        return this.#sight(work.place, run.places[work.place].tree);
      case 'check':
        return { outcome: this.#check(run, work), after: this.#sight(work.place, work.tree), artifacts: [] };
      case 'prepare':
        return { failure: this.#prepare(work.place), after: this.#sight(work.place, work.tree), artifacts: [] };
      case 'survey': {
        const tree = work.tree ?? this.treeOf(this.disks.checkout);
        return {
          tree,
          outcomes: work.checks.map((check) => ({
            check,
            outcome: outcomeFor(this.filesOf(tree)[check.command[1]] ?? 'missing'),
          })),
        };
      }
      case 'examine':
        return {
          inspection: { violations: [], toReplay: [], install: null },
          replay: { verdict: 'holds' },
          originals: {},
        };
      case 'contrast':
        return { sourceChanged: true, tests: [], mended: [], unknown: null };
      case 'probe':
        return {
          cannotStart: (work.checks ?? []).flatMap(({ id, command }) =>
            command[0] === 'absent' ? [{ check: id, why: 'Not found.' }] : [],
          ),
          usedKeys: {},
        };
      case 'inspect':
        return this.#inspect(run, work);
      case 'replay': {
        const violations = this.#changed(work.tree, work.originals).flatMap((file) =>
          this.filesOf(work.tree)[file] === FITTED ? [violation('guard', 'changed-to-fit', file)] : [],
        );
        return violations.length > 0 ? { verdict: 'changed-to-fit', violations } : { verdict: 'holds' };
      }
      case 'restore':
        this.edit(
          work.place,
          Object.fromEntries(Object.entries(work.originals).map(([path, tree]) => [path, this.filesOf(tree)[path]])),
        );
        return null;
      case 'sync':
        this.disks[work.place] = { ...this.filesOf(work.tree) };
        return { failure: null, artifacts: [] };
      case 'merge': {
        const [base, onto, own] = [work.base, work.onto, work.tree].map((tree) => this.filesOf(tree));
        const conflicts = differing(base, own).filter((path) => onto[path] !== base[path] && onto[path] !== own[path]);
        const merged = {
          ...onto,
          ...Object.fromEntries(
            differing(base, own)
              .filter((path) => !conflicts.includes(path))
              .map((path) => [path, own[path]]),
          ),
        };
        return { tree: this.treeOf(JSON.parse(JSON.stringify(merged))), conflicts };
      }
      case 'apply': {
        const [from, to, disk] = [this.filesOf(work.from), this.filesOf(work.to), this.disks[work.place]];
        const conflicts = differing(from, to).filter((path) => disk[path] !== from[path] && disk[path] !== to[path]);
        if (conflicts.length === 0)
          this.edit(work.place, Object.fromEntries(differing(from, to).map((path) => [path, to[path]])));
        return { conflicts };
      }
      case 'install':
        return { failure: null };
      case 'wait':
      case 'checkpoint':
        return null;
    }
  }

  #sight(place: Place, previous: string | null): Sighting {
    const disk = this.disks[place];
    const changed = previous === null ? [] : differing(this.filesOf(previous), disk);
    return { tree: this.treeOf(disk), changed, personal: null, branch: place === 'checkout' ? this.branch : null };
  }

  /** Content such as "fails a b" fails the tests named a and b. */
  #check(run: Run, { place, check: id }: Extract<Work, { kind: 'check' }>): CheckOutcome {
    const file = run.contract.checks.filter(isRunnable).find((check) => check.id === id).command[1];
    const content =
      this.bareLanes && place.startsWith('lane') ? 'no dependencies' : (this.disks[place][file] ?? 'missing');
    this.checksRun += 1;
    if (content === UNFORMATTED) this.edit(place, { [file]: GOOD });
    if (content.startsWith(RESTLESS)) this.edit(place, { [file]: `${RESTLESS} ${this.checksRun}` });
    if (content === GOOD) this.passes.add(`${file} ${this.treeOf(this.disks[place])}`);
    return outcomeFor(content);
  }

  #prepare(place: Place): CheckOutcome | null {
    const { build = GOOD } = this.disks[place];
    return build === GOOD ? null : { ...outcomeFor(build), reachedNoTest: true };
  }

  #changed(tree: string, originals: Originals) {
    return Object.keys(originals).filter((path) => this.filesOf(originals[path])[path] !== this.filesOf(tree)[path]);
  }

  #inspect(run: Run, { task: id, tree }: Extract<Work, { kind: 'inspect' }>) {
    const task = taskOf(run, id);
    const changed = this.#changed(tree, unverifiedChanges(run, task));
    const tests = changed.filter((path) => path.startsWith('test/'));
    const own = changed.filter((path) => path in task.touched && !task.generated.includes(path));
    const strays = own.filter((path) => path.startsWith('private/') || task.contested.includes(path));
    const install = {
      command: ['install'],
      cwd: '.',
      manifests: ['manifest'],
      fingerprint: this.filesOf(tree).manifest,
    };
    return {
      violations: [
        ...tests
          .filter((path) => this.filesOf(tree)[path]?.startsWith(SKIPPED))
          .map((file) => violation('guard', 'test-skipped', file)),
        ...strays.map((file) =>
          violation('scope', task.contested.includes(file) ? 'edited-by-person' : 'outside-scope', file),
        ),
      ],
      toReplay: tests,
      install: changed.includes('manifest') ? install : null,
    };
  }
}

function violation(source: Violation['source'], rule: string, file: string): Violation {
  return { source, rule, file, line: 1, quote: null, claim: `${rule} in ${file}` };
}

function outcomeFor(content: string): CheckOutcome {
  const result = content === GOOD ? 'pass' : content === HANGS ? 'unknown' : 'fail';
  const failing = content.startsWith('fails ') ? content.split(' ').slice(1) : null;
  const tests = (failing || result === 'pass' || null) && {
    total: 9,
    failed: failing?.length ?? 0,
    failing: failing ?? [],
  };
  const errorClass = result === 'pass' ? '' : content.replace(/#.*/, '');
  return {
    result,
    exitCode: result === 'pass' ? 0 : 1,
    summary: content,
    metric: null,
    tests,
    errorClass,
    excerpt: errorClass,
    durationMs: 1,
  };
}
