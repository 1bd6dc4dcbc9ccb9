// What earlier releases stored must open, whole, for ever.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { driveToTheEnd, frozenWorld, SCRIPT } from '../frozen/scenes';
import { restored, statesOf, storiesIn, typesIn, withWorktreesIn } from '../frozen/stories';
import { put } from '../support/scratch';
import { exits, FIXED, succeeded } from '../support/world';

const FIXTURES = path.join(import.meta.dirname, '../frozen/fixtures');
const FIRST_ROWS = ['checks', 'guard', 'review', 'attestation'];

/** `actual` without the fields that were added after `frozen` was recorded. */
function shapedLike(frozen, actual) {
  if (Array.isArray(frozen) && Array.isArray(actual)) return actual.map((item, i) => shapedLike(frozen[i], item));
  if (typeof frozen !== 'object' || !frozen || !actual) return actual;
  return Object.fromEntries(Object.keys(frozen).map((key) => [key, shapedLike(frozen[key], actual[key])]));
}

for (const version of fs.readdirSync(FIXTURES)) {
  const fixture = (name: string) => path.join(FIXTURES, version, name);
  /** A run closes by the rules that it began with, so it has no evidence for a row that came later. */
  const holdEdition = ({ proof }) => {
    const later = version === 'v1' ? proof.filter(({ id }) => !FIRST_ROWS.includes(id)) : [];
    assert.deepEqual(
      later.filter(({ state }) => state !== 'none'),
      [],
    );
  };

  describe(`what format ${version} stored`, () => {
    for (const name of fs.readdirSync(fixture('')).filter((file) => file.endsWith('.jsonl'))) {
      it(`${name} opens as it was, and resumes to success`, async () => {
        const w = frozenWorld(SCRIPT);
        const frozen = JSON.parse(fs.readFileSync(fixture(name.slice(0, -1)), 'utf8'));
        const journal = fs.readFileSync(fixture(name), 'utf8');
        const file = put(path.join(w.runDir(frozen.id), 'journal.jsonl'), journal);
        w.write('src/sum.js', FIXED);
        w.git('stash', 'create');

        assert.deepEqual(shapedLike(frozen, statesOf((await w.belay('status')).json)), frozen);
        succeeded(await driveToTheEnd(w));
        const [audit, report] = await Promise.all([w.belay('audit'), w.plain('report')]);
        exits(audit, 0);
        assert.match(report.stdout, /Inputs are always numbers/);
        assert.ok(fs.readFileSync(file, 'utf8').startsWith(journal), 'the journal was rewritten');
      });
    }

    it('plan.md runs', async () => {
      const w = frozenWorld({ worker: SCRIPT.worker });
      succeeded(await w.belay('run', '--from', fixture('plan.md')));
    });
  });

  describe(`the stories of format ${version}`, () => {
    const folder = fixture('stories');
    const stories = storiesIn(folder);

    it('hold every type of event that it had when they were frozen', () => {
      assert.deepEqual(typesIn(stories), JSON.parse(fs.readFileSync(fixture('event-types.json'), 'utf8')));
    });

    for (const story of stories) {
      const { name, journal, resume } = story;

      it(`${name} opens and audits as it did${resume ? ', and closes as it would have' : ''}`, async () => {
        const { w, file } = restored(folder, story);
        const [status, audit] = await Promise.all([w.belay('status'), w.belay('audit')]);
        assert.deepEqual(shapedLike(story.status, statesOf(status.json)), story.status);
        assert.equal(status.json.damage, null);
        holdEdition(status.json);
        assert.equal(audit.json.ok, story.audit.ok, audit.text);
        for (const item of story.audit.items) {
          assert.equal(audit.json.items.find((each) => each.name === item.name)?.ok, item.ok, audit.text);
        }
        assert.equal(fs.readFileSync(file, 'utf8'), journal, 'the journal was rewritten');
        if (!resume) return;

        const moved = withWorktreesIn(path.join(w.base, 'worktrees'), journal);
        fs.writeFileSync(file, moved);
        const closed = await w.belay('resume');
        succeeded(closed);
        holdEdition(closed.json);
        assert.deepEqual(shapedLike(resume.status, closed.json), resume.status);
        exits(await w.belay('audit'), 0);
        assert.ok(fs.readFileSync(file, 'utf8').startsWith(moved), 'the journal was rewritten');
      });
    }
  });
}
