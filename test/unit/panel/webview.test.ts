import assert from 'node:assert/strict';
import type { Browser, Locator } from 'playwright-core';
import type { FromPanel } from '../../../src/editor/plan-panel/messages';
import { openPanel, type PanelPage, type Shown, startPanelBrowser, THEME_NAMES } from './page';
import {
  awaitingApproval,
  awaitingAttestation,
  DISPUTE,
  ended,
  REVIEW_RESULT,
  shapeOf,
  TWENTY_FIVE,
  working,
} from './samples';

describe('the Plan webview', () => {
  let browser: Browser;
  let panel: PanelPage;
  const button = (name: string | RegExp): Locator => panel.page.getByRole('button', { name, exact: true });
  const text = (): Promise<string> => panel.page.locator('body').innerText();
  const answer = (more: object): FromPanel[] => [
    {
      type: 'request',
      runId: 'run-1',
      request: { type: 'answer', decision: 'D1', option: 'approve', planHash: 'hash-of-v2', ...more },
    },
  ];

  before(async () => {
    browser = await startPanelBrowser();
    panel = await openPanel(browser);
  });
  beforeEach(async () => {
    await panel.page.evaluate('sessionStorage.clear()');
    await panel.reload();
  });
  afterEach(() => assert.deepEqual(panel.faults.splice(0), []));
  after(() => browser?.close());

  describe('the brief', () => {
    it('has the actions, what will be done and what needs attention on its first screen', async () => {
      await panel.show(awaitingApproval(TWENTY_FIVE));
      for (const words of ['Add a --csv flag', 'Not doing', 'node bench.js', 'F-2 was waived', 'Assumed: Amounts']) {
        const box = await panel.page.getByText(words).first().boundingBox();
        assert.ok(box && box.y + box.height < 600, words);
      }
      await panel.page.getByText('Profile and limits').scrollIntoViewIfNeeded();
      for (const name of ['Approve and run', 'Run end to end', 'Request changes', 'Leave pending']) {
        const box = await button(name).boundingBox();
        assert.ok(box && box.y >= 0 && box.y < 100 && box.x + box.width <= 300, name);
      }
    });

    for (const width of [300, 600]) {
      it(`shows every one of 25 tasks at ${width} px, with nothing to scroll sideways`, async () => {
        const own = await openPanel(browser, width);
        await own.reload();
        await own.show(awaitingApproval(TWENTY_FIVE));
        for (let n = 1; n <= 25; n++) await own.page.getByText(`T${n}`, { exact: true }).first().waitFor();
        assert.equal(await own.page.evaluate('document.documentElement.scrollWidth'), width);
        await own.page.close();
      });
    }

    it('binds one approval to the hash shown, however often the button is pressed', async () => {
      await panel.show(awaitingApproval());
      await button('Approve and run').dblclick();
      assert.deepEqual(await panel.posted(), answer({ profile: {}, limits: {} }));
      await panel.send({ type: 'answered' });
      await button('Leave pending').click();
      assert.deepEqual(await panel.posted(), answer({ option: 'later' }));
    });

    it('takes a request for changes by keyboard alone', async () => {
      await panel.show(awaitingApproval());
      const { keyboard } = panel.page;
      for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await keyboard.press(key);
      await panel.page.locator('textarea:focus').waitFor();
      await keyboard.press('Control+Enter');
      assert.deepEqual(await panel.posted(), [], 'An empty note was sent');
      await keyboard.type('Use semicolons');
      await keyboard.press('Escape');
      await panel.page.locator('vscode-button:focus', { hasText: 'Request changes' }).waitFor();
      await keyboard.press('Enter');
      await panel.page.locator('textarea:focus').waitFor();
      await keyboard.press('Control+Enter');
      assert.deepEqual(await panel.posted(), answer({ option: 'revise', note: 'Use semicolons' }));
    });

    it('sends notes on single parts with a request for changes, which then needs no text', async () => {
      await panel.show(awaitingApproval());
      await panel.unfoldAll();
      for (const name of ['T2', 'AC-1', 'Approach', 'T3']) {
        await button(`Add a note on ${name}`).click();
        await panel.page.getByRole('textbox', { name: `Note on ${name}` }).fill(`Rethink ${name}`);
      }
      await button('Remove the note on T3').click();
      await button('Request changes').click();
      await button('Request changes').click();
      const parts = Object.entries({ T2: 'T2', 'AC-1': 'AC-1', scope: 'Approach' }).map(([id, name]) => ({
        id,
        note: `Rethink ${name}`,
      }));
      assert.deepEqual(await panel.posted(), answer({ option: 'revise', note: '', parts }));
      await panel.show(working());
      await button('Plan').click();
      assert.equal(await button(/note on/).count(), 0);
    });

    it('keeps edits while hidden, refuses a bad limit, and sends only what was edited', async () => {
      await panel.show(awaitingApproval());
      await button(/^Profile and limits/).click();
      await panel.page.getByRole('combobox', { name: 'Workers at once' }).click();
      await panel.page.getByRole('option', { name: '3' }).click();
      await panel.page.getByRole('checkbox', { name: 'Cleanup pass' }).click();
      for (const typed of ['', '0', '-1', '1,5', 'Infinity', '1e999']) {
        await panel.page.getByRole('textbox', { name: 'Cost in USD' }).fill(typed);
        assert.match(await panel.page.getByRole('alert').innerText(), /“Cost in USD” must be a number above 0/);
      }
      await button('Approve and run').dispatchEvent('click');
      assert.deepEqual(await panel.posted(), []);
      await panel.page.getByRole('textbox', { name: 'Cost in USD' }).fill('7.5');

      await panel.reload();
      await panel.show(awaitingApproval());
      assert.match(await text(), /stops at \$7\.5/);
      assert.equal(
        await panel.page.getByRole('combobox', { name: 'Workers at once' }).getAttribute('current-value'),
        '3',
      );
      await button('Run end to end').click();
      const edits = { profile: { workers: 3, cleanup: true }, limits: { max_cost: 7.5 } };
      assert.deepEqual(await panel.posted(), answer({ option: 'autopilot', ...edits }));
    });

    it('keeps edits for their own run, and carries none over to another', async () => {
      const first = awaitingApproval();
      await panel.show(first);
      await button(/^Profile and limits/).click();
      await panel.page.getByRole('textbox', { name: 'Cost in USD' }).fill('900');
      await panel.show({ ...first, run: { ...first.run, id: 'run-2' } });
      assert.match(await text(), /stops at \$25/);
      await panel.reload();
      await panel.show(first);
      assert.match(await text(), /stops at \$900/);
    });

    it('unfolds to the fixes, waivers, follow-ups, the diff and links to key files', async () => {
      await panel.show(awaitingApproval());
      await panel.unfoldAll();
      assert.match(
        await text(),
        /Fixed in Approach: T2 now quotes[^]*Waived by Ada: Reports are small[^]*expect semicolons/,
      );
      assert.deepEqual(await panel.page.locator('del, ins').allTextContents(), ['only ', ' and line breaks']);
      await button('src/csv.js').click();
      assert.deepEqual(await panel.posted(), [{ type: 'open-file', runId: 'run-1', path: 'src/csv.js' }]);
    });

    it('offers no answer on a run that is read-only', async () => {
      const { run, brief } = awaitingApproval();
      await panel.show({ run: { ...run, damage: 'Line 4 of its journal is damaged.' }, brief });
      assert.match(await text(), /Read-only: Line 4/);
      assert.equal(await button('Approve and run').count(), 0);
    });
  });

  describe('the run', () => {
    it('shows a whole decision with the consequence of each answer, and takes one', async () => {
      await panel.show(working(undefined, { decisions: [DISPUTE] }));
      assert.match(await text(), /See the parser\.[^]*return field[^]*Uphold\s+The finding stands/);
      await button('Code of F-4').click();
      await button('Reject').click();
      await panel.page.getByRole('textbox', { name: /^Why/ }).fill('Only numbers');
      await button('Reject').click();
      const request = { type: 'answer', decision: 'D4', option: 'reject', note: 'Only numbers' };
      assert.deepEqual(await panel.posted(), [
        { type: 'open-finding', runId: 'run-1', finding: 'F-4' },
        { type: 'request', runId: 'run-1', request },
      ]);
    });

    it('keeps the answers on the first screen, however many findings a decision has', async () => {
      const passages = Array.from({ length: 30 }, (_, n) => {
        return { heading: `F-${n} · tests/data/valid/${n}.json:1`, icon: 'code', text: '{', finding: `F-${n}` };
      });
      await panel.show(working(undefined, { decisions: [{ ...DISPUTE, passages }] }));
      assert.ok(((await button('Modify').boundingBox())?.y ?? Infinity) < 700);
      await button('Show 24 more').click();
      await button(/^F-29 /).waitFor();
    });

    it('fixes some findings and rejects the others in one answer', async () => {
      await panel.show(working(undefined, { decisions: [REVIEW_RESULT] }));
      await panel.page.getByRole('checkbox', { name: 'Fix F-2' }).click();
      await button('Fix 2, reject 1').click();
      await panel.page.getByRole('textbox', { name: 'Why reject F-2?' }).fill('By design');
      await button('Fix 2, reject 1').click();
      const request = { type: 'answer', decision: 'D5', option: 'fix', note: 'By design', only: ['F-1', 'F-3'] };
      assert.deepEqual(await panel.posted(), [{ type: 'request', runId: 'run-1', request }]);
    });

    it('asks for more once, with text or with comments alone, and names unclear changes', async () => {
      await panel.show(ended());
      assert.match(await text(), /cannot tell who changed notes\.txt/);
      const box = panel.page.getByRole('textbox', { name: 'What should change next?' });
      await box.press('Control+Enter');
      await box.fill('Add a header');
      await button('Ask for More').dblclick();
      await panel.send({ type: 'answered' });
      await box.fill('');
      await panel.show(ended({ more: { comments: 2 } }));
      await button('Ask for More, with 2 comments').click();
      assert.deepEqual(
        await panel.posted(),
        ['Add a header', ''].map((text) => ({ type: 'more', runId: 'run-1', text })),
      );
    });

    it('leads to transcripts, findings and its plan', async () => {
      await panel.show(working());
      for (const name of ['claude works on T2', 'F-4', 'Pause']) await button(name).click();
      assert.deepEqual(await panel.posted(), [
        { type: 'open-transcript', runId: 'run-1', stepId: 'worker-2' },
        { type: 'open-finding', runId: 'run-1', finding: 'F-4' },
        { type: 'command', runId: 'run-1', command: 'pause' },
      ]);
      await panel.send({ type: 'show', run: working().run, brief: 'unchanged' });
      await button('Plan').click();
      assert.match(await text(), /Commas and quotes survive/);
    });

    it('draws no bar for a figure that is unknown', async () => {
      await panel.show(working());
      const bars = (label: string): Promise<number> =>
        panel.page.locator('.meters li', { hasText: label }).locator('.bar').count();
      assert.deepEqual([await bars('Iterations'), await bars('Cost')], [1, 0]);
    });

    it('counts down to the end of a quota wait by the clock of the extension host', async () => {
      const { now } = working().run;
      const wait = {
        stepId: 's',
        text: 'Waiting for quota',
        startedAt: now,
        until: now + 5_370_000,
        hasTranscript: false,
      };
      await panel.show(working(undefined, { activities: [wait] }));
      assert.match(await text(), /1:2\d:\d\d left/);
      await button('Retry Now').click();
      assert.deepEqual(await panel.posted(), [{ type: 'request', runId: 'run-1', request: { type: 'retry-now' } }]);
    });

    it('shows 500 tasks a page at a time, starting where the work is', async () => {
      const elements = async (count: number): Promise<number> => {
        await panel.show(working(shapeOf(count, (n) => [n - 3])));
        return panel.page.locator('main *').count();
      };
      const few = await elements(60);
      assert.ok((await elements(500)) <= few * 1.1);
      assert.match(await text(), /241–270 of 500/);
      await button('Next').click();
      await panel.page.locator('.node', { hasText: 'T280' }).click();
      await panel.page.locator('.tasks li:focus', { hasText: 'T280' }).waitFor();
    });

    it('leads its report with the criteria, and opens a test at its line', async () => {
      await panel.show(ended());
      assert.deepEqual((await panel.page.locator('.fold-title').allTextContents()).slice(0, 2), ['Criteria', 'Proof']);
      assert.match(await text(), /CHECKS[^]*flake8\) is left out/);
      await button('quotes a comma').click();
      assert.deepEqual(await panel.posted(), [
        { type: 'open-file', runId: 'run-1', path: 'test/csv.test.js', line: 12 },
      ]);
    });

    it('ends with attestation, and then View Changes, Ship and Undo', async () => {
      await panel.show(awaitingAttestation());
      assert.match(await text(), /AC-2 The file opens cleanly/);
      await button('Attest').click();
      await panel.show(ended());
      for (const name of ['View Changes', 'Ship', 'Undo']) await button(name).click();
      assert.deepEqual(await panel.posted(), [
        { type: 'request', runId: 'run-1', request: { type: 'answer', decision: 'D9', option: 'attest' } },
        ...['view-changes', 'ship', 'undo'].map((command) => ({ type: 'command', runId: 'run-1', command })),
      ]);
    });
  });

  const FACES: Record<string, Shown> = {
    brief: awaitingApproval(),
    'live run': working(undefined, { decisions: [DISPUTE, REVIEW_RESULT] }),
    report: awaitingAttestation(),
  };
  const HOSTILE = [
    '<img src=x onerror="document.title=1"><script>document.title=1</script>',
    '[run](command:workbench.action.quit) <command:quit> ![i](https://example.invalid/i.png) &#x202e;',
    'W'.repeat(60),
  ].join(' ');
  const FREE_TEXT =
    /^(goal|summary|text|claim|title|deliverable|detail|question|command|change|reason|description|spec|path|evidence)$/;

  for (const [name, shown] of Object.entries(FACES)) {
    it(`has no serious axe-core violation in the ${name}, in any theme`, async () => {
      await panel.show(shown);
      await panel.unfoldAll();
      // axe-core judges the contrast only of what is in view.
      await panel.page.setViewportSize({ width: 300, height: 3000 });
      try {
        for (const theme of THEME_NAMES) {
          await panel.setTheme(theme);
          assert.deepEqual(await panel.violations(), [], theme);
        }
      } finally {
        await panel.page.setViewportSize({ width: 300, height: 800 });
      }
    });

    it(`keeps an agent's text as text in the ${name}, and labels the demo`, async () => {
      const demo = JSON.stringify({ ...shown, run: { ...shown.run, demo: true } });
      await panel.show(
        JSON.parse(demo, (key, value) => (typeof value === 'string' && FREE_TEXT.test(key) ? HOSTILE : value)),
      );
      await panel.unfoldAll();
      assert.equal(await panel.page.locator('body :is(a, img, script, iframe)').count(), 0);
      assert.equal(await panel.page.title(), 'Belay plan');
      assert.ok((await text()).includes(HOSTILE));
      assert.doesNotMatch(await text(), /\u202e/);
      assert.match(await panel.page.locator('header').innerText(), /Scripted demo/);
      const overflowing = `[...document.querySelectorAll('header, main')].filter((it) => it.scrollWidth > it.clientWidth).length`;
      assert.equal(await panel.page.evaluate(overflowing), 0);
    });
  }

  it('offers a start when there is no run', async () => {
    await panel.show({ run: null, brief: null });
    assert.deepEqual(await panel.violations(), []);
    await button('Try the Demo').click();
    assert.deepEqual(await panel.posted(), [{ type: 'command', runId: null, command: 'demo' }]);
  });
});
