import assert from 'node:assert/strict';
import { DECISION_OPTIONS } from '../../src/core/model/decisions';
import { summaryOf } from '../../src/core/views/summary';
import { aboutDecision, phoneOptions } from '../../src/runtime/notify/wording';
import { drafts, played, says } from '../core/support/script';

const SERVER = { url: 'http://127.0.0.1:1/', topic: 'topic', env: {} };
const optionsIn = ({ run }) => phoneOptions(run, run.decisions[0]).map(({ id }) => id);

function notificationOf({ run }) {
  const summary = summaryOf({ run, driven: true, dir: '', damage: null });
  const options = phoneOptions(run, run.decisions[0]);
  return aboutDecision(SERVER, summary, summary.decisions[0], { options, secret: 'secret' });
}

describe('what a phone may answer', () => {
  it('leaves out side effects, permissions, the guard, the scope, outside issues and attestation', () => {
    const { run } = played();
    const offers = (kind) =>
      phoneOptions(run, { kind, findings: [], options: Object.keys(DECISION_OPTIONS[kind]) }).length > 0;
    assert.deepEqual(
      ['side_effect', 'permission', 'guard', 'scope', 'issue_approval', 'attestation'].filter(offers),
      [],
    );
    assert.ok(['question', 'dispute', 'agent_unavailable'].every(offers));
  });

  it('includes a plan, with its tasks and three buttons, unless that needs eyes', () => {
    const plain = played({}, { preset: 'plan' });
    const { message, actions } = notificationOf(plain);
    assert.match(message, /T1: Make A/);
    assert.deepEqual(
      actions.map(({ body, url }) => body ?? url),
      ['secret approve', 'secret autopilot', 'http://127.0.0.1:1/topic'],
    );
    const gated = { planner: [drafts({ approval_gates: [{ id: 'g', description: 'Deploys' }] })] };
    assert.deepEqual(optionsIn(played(gated, { preset: 'plan' })), []);
  });

  it('stays within the size of a message, with the way to answer intact', () => {
    const long = '語'.repeat(9000);
    const { message } = notificationOf(played({ worker: [says('question', {}, { summary: long })] }, { goal: long }));
    assert.ok(Buffer.byteLength(message) < 4096);
    assert.match(message, /secret answer YOUR NOTE$/);
  });
});
