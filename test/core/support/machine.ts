// A machine in memory: folders and trees for the engine to act on, with a record of what really happened.
import { hashOf } from '../../../src/core/base/hash';
import type { RunnableCheck } from '../../../src/core/contract/contract';
import { checkNamed, taskOf } from '../../../src/core/model/lookup';
import type { CheckOutcome } from '../../../src/core/model/readings';
import type { Run } from '../../../src/core/model/run';
import type { Originals, Place, Work, WorkOf } from '../../../src/core/model/steps';
import { unverifiedChanges } from '../../../src/core/rules/execution/guard';
import { contrastOf, FITTED, GOOD, outcomeFor, outcomeOf, RESTLESS, SKIPPED, UNFORMATTED, violation } from './checks';
import { differing, lineOf, merged, taking, withLines, type Edits, type Files } from './files';
import { lossesIn, sight } from './sighting';

type Effect = Exclude<Work, { kind: 'agent' | 'audit' }>;

export class Machine {
  readonly disks: Partial<Record<Place, Files>>;
  checksRun = 0;
  branch = 'main';
  /** A worktree in which no check passes, as when dependencies are missing. */
  bareLanes = false;
  /** For a story: what a kind of work gives, in place of or on top of the usual result. */
  twists: Record<string, (usual, work, run: Run) => unknown> = {};
  readonly #trees = new Map<string, Files>();
  /** Whether each check that has run has passed, by what it asks and its tree. */
  readonly #tries = new Map<string, boolean>();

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
    const disk = this.disks[place];
    for (const [path, text] of Object.entries(edits)) {
      if (text === null) delete disk[path];
      else disk[path] = withLines(disk[path], text);
    }
  }

  hasPassed(check: RunnableCheck, tree: string): boolean {
    return this.#tries.get(nameOfTry(check, tree)) ?? false;
  }

  /** Takes the run's changes since a checkpoint back out of its home. Null, with nothing done, on a conflict. */
  undo(run: Run, checkpoint: string): { from: string; to: string } | null {
    const { changes } = run.checkpoints.find(({ name }) => name === checkpoint);
    let files = this.disks[run.home];
    const from = this.treeOf(files);
    for (const change of run.changes.slice(changes).reverse()) {
      const back = merged(this.filesOf(change.to), files, this.filesOf(change.from));
      if (back.conflicts.length > 0) return null;
      files = back.files;
    }
    this.disks[run.home] = files;
    return { from, to: this.treeOf(files) };
  }

  perform(run: Run, work: Effect) {
    const usual = this.#perform(run, work);
    return this.twists[work.kind]?.(usual, work, run) ?? usual;
  }

  #perform(run: Run, work: Effect) {
    switch (work.kind) {
      case 'observe': {
        const seen = sight(this, run, work);
        return { ...seen, losses: lossesIn(this, run, work.place, seen) };
      }
      case 'check':
        return { outcome: this.#check(run, work), after: sight(this, run, work), artifacts: [] };
      case 'prepare':
        return { failure: this.#prepare(work.place), after: sight(this, run, work), artifacts: [] };
      case 'survey': {
        const tree = work.tree ?? this.treeOf(this.disks.checkout);
        const outcomes = work.checks.map((check) => ({ check, outcome: this.#try(check, this.filesOf(tree)) }));
        return { tree, outcomes };
      }
      case 'examine':
        return {
          inspection: { violations: [], toReplay: [], install: null },
          replay: { verdict: 'holds' },
          originals: {},
        };
      case 'contrast':
        return contrastOf(this.filesOf(work.tree), work.claimed);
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
        const fitted = this.#marked(FITTED, work.tree, work.originals);
        const violations = fitted.map((file) => violation('guard', 'changed-to-fit', file));
        return violations.length > 0 ? { verdict: 'changed-to-fit', violations } : { verdict: 'holds' };
      }
      case 'restore':
        return this.#restore(run, work);
      case 'sync':
        this.disks[work.place] = { ...this.filesOf(work.tree) };
        return { failure: null, artifacts: [] };
      case 'merge': {
        const { files, conflicts } = merged(this.filesOf(work.base), this.filesOf(work.onto), this.filesOf(work.tree));
        return { tree: this.treeOf(files), conflicts };
      }
      case 'apply': {
        const { files, conflicts } = merged(this.filesOf(work.from), this.disks[work.place], this.filesOf(work.to));
        if (conflicts.length === 0) this.disks[work.place] = files;
        return { conflicts };
      }
      case 'install':
        return { failure: null };
      case 'wait':
      case 'checkpoint':
        return null;
    }
  }

  #check(run: Run, { place, check: id }: WorkOf<'check'>): CheckOutcome {
    const check = checkNamed(run, id);
    const file = check.command[1];
    const content = lineOf(this.disks[place][file]);
    this.checksRun += 1;
    if (this.bareLanes && place.startsWith('lane')) return outcomeFor('no dependencies');
    const outcome = this.#try(check, this.disks[place]);
    if (content === UNFORMATTED) this.edit(place, { [file]: GOOD });
    if (content?.startsWith(RESTLESS)) this.edit(place, { [file]: `${RESTLESS} ${this.checksRun}` });
    return outcome;
  }

  #try(check: RunnableCheck, files: Files): CheckOutcome {
    const name = nameOfTry(check, this.treeOf(files));
    const outcome = outcomeOf(check, files, !this.#tries.has(name));
    this.#tries.set(name, outcome.result === 'pass');
    return outcome;
  }

  #prepare(place: Place): CheckOutcome | null {
    const { build = GOOD } = this.disks[place];
    return build === GOOD ? null : { ...outcomeFor(build), reachedNoTest: true };
  }

  /** What has been saved since the last snapshot stays. */
  #restore(run: Run, { place, originals, losses = [] }: WorkOf<'restore'>) {
    const seen = this.filesOf(run.places[place].tree);
    const sources = [...Object.entries(originals), ...losses.map(({ path, id }) => [path, id])];
    const wanted = taking(seen, Object.fromEntries(sources.map(([path, tree]) => [path, this.filesOf(tree)[path]])));
    this.disks[place] = merged(seen, this.disks[place], wanted).files;
    return null;
  }

  #changed(tree: string, originals: Originals): string[] {
    return Object.keys(originals).filter((path) =>
      differing(this.filesOf(originals[path]), this.filesOf(tree)).includes(path),
    );
  }

  /** The tests that have this mark now, and did not have it in their originals. */
  #marked(mark: string, tree: string, originals: Originals): string[] {
    const hasMark = (id: string, path: string) => this.filesOf(id)[path]?.startsWith(mark);
    return Object.keys(originals).filter(
      (path) => path.startsWith('test/') && hasMark(tree, path) && !hasMark(originals[path], path),
    );
  }

  #inspect(run: Run, { task: id, tree }: WorkOf<'inspect'>) {
    const task = taskOf(run, id);
    const originals = unverifiedChanges(run, task);
    const changed = this.#changed(tree, originals);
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
        ...this.#marked(SKIPPED, tree, originals).map((file) => violation('guard', 'skip-added', file)),
        ...strays.map((file) =>
          violation('scope', task.contested.includes(file) ? 'edited-by-person' : 'outside-scope', file),
        ),
      ],
      toReplay: changed.filter((path) => path.startsWith('test/') && path !== 'test/new'),
      install: changed.includes('manifest') ? install : null,
    };
  }
}

function nameOfTry(check: RunnableCheck, tree: string): string {
  return JSON.stringify([check.command, check.kind === 'metric' && [check.at_least, check.at_most], tree]);
}
