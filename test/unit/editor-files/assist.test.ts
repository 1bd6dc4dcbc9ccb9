import assert from 'node:assert/strict';
import fc from 'fast-check';
import { explanationAt, problemsIn, suggestionsAt, type BelayFile } from '../../../src/editor/files/assist';
import { recognise, type FileKind } from '../../../src/editor/files/recognise';

const AGENTS = ['claude', 'codex', 'copilot', 'gemini', 'qwen', 'opencode'];
const HEAD = 'objective: Add\nchecks:\n  - { id: unit, command: [npm, test] }\n  - id: lint\n    command: [lint]\n';

/** The cursor is at the "|". */
function at(marked: string, kind: FileKind = 'contract'): [BelayFile, number] {
  return [
    { kind, syntax: marked.startsWith('{') ? 'json' : 'yaml', text: marked.replace('|', '') },
    marked.indexOf('|'),
  ];
}

const labels = (marked: string, kind?: FileKind): string[] =>
  suggestionsAt(...at(marked, kind)).map(({ label }) => label);

describe('recognising a file', () => {
  const cases: [path: string, text: string, kind: FileKind | null][] = [
    ['/repo/.belay.yaml', '', 'repository-config'],
    ['/home/me/.config/belay/config.yaml', '', 'user-config'],
    ['/repo/export.belay.yaml', '', 'contract'],
    ['/repo/goal.yaml', HEAD, 'contract'],
    ['/repo/goal.yml', 'objective: Add\r\npredicates:\r\n', 'contract'],
    ['/repo/goal.json', '{ "objective": "Add", "checks": [', 'contract'],
    ['/repo/xgboost.yaml', 'objective: binary:logistic\ntasks: [train]\n', null],
    ['/repo/nested.yaml', 'job:\n  objective: a\n  checks: b\n', null],
    ['/repo/nested.json', '{ "job": { "objective": 1, "checks": 2 }, "list": [{ "checks": 3 }] }', null],
    ['/repo/config.yaml', 'checks: []\nrope: 3\n', null],
  ];
  for (const [path, text, kind] of cases) {
    it(`takes ${path} for ${kind ?? "someone else's"}`, () => {
      assert.equal(recognise(path, text, path.endsWith('.json') ? 'json' : 'yaml'), kind);
    });
  }
});

describe('completion', () => {
  const keys: [name: string, text: string, offered: string[], withheld: string[], kind?: FileKind][] = [
    ['an empty file', '|', ['objective', 'checks'], ['predicates', '$schema']],
    ['the top level', `${HEAD}ta|`, ['tasks', 'scope'], ['objective', 'checks', 'command']],
    ['a line between two keys', 'objective: Add\n|\nchecks: []\n', ['tasks'], ['checks']],
    ['a further key of an item', `${HEAD}    |`, ['cwd', 'runs'], ['id', 'command', 'tasks']],
    ['a new item', `${HEAD}tasks:\n  - |`, ['id', 'deliverable'], ['command']],
    ['a flow mapping', `${HEAD}limits: { max_cost: 5, | }`, ['max_reviews'], ['max_cost']],
    ['a file with CRLF', 'objective: Add\r\nscope:\r\n  al|\r\nchecks: []\r\n', ['allowed'], ['tasks']],
    ['JSON', '{ "objective": "Add", "tasks": [{ "id": "T1", "de|" }] }', ['deliverable'], ['id']],
    ["a repository's configuration", '|', ['rope', 'checks'], ['agents', 'notify'], 'repository-config'],
    ["the user's agent", 'agents:\n  mine:\n    |', ['type', 'command'], ['rope'], 'user-config'],
  ];
  for (const [name, text, offered, withheld, kind] of keys) {
    it(`offers the keys that fit ${name}`, () => {
      const found = labels(text, kind);
      assert.deepEqual(
        [...offered, ...withheld].filter((key) => found.includes(key)),
        offered,
      );
    });
  }

  const values: [text: string, offered: string[], kind?: FileKind][] = [
    [`${HEAD}success_mode: |`, ['all', 'any']],
    [`${HEAD}    kind: me|`, ['command', 'metric', 'count']],
    [`${HEAD}    parallel: |`, ['true', 'false']],
    [`${HEAD}tasks:\n  - check_ids: [|]`, ['unit', 'lint']],
    [`${HEAD}tasks:\n  - id: A\n  - id: B\n    depends_on:\n      - |`, ['A']],
    ['{ "checks": [{ "id": "unit" }], "tasks": [{ "check_ids": ["|"] }] }', ['unit']],
    ['roles:\n  worker: |', AGENTS, 'repository-config'],
    ['agents: { mine: {} }\nreview: { fallback: | }', [...AGENTS, 'mine'], 'user-config'],
    [`${HEAD}goal_id: |`, []],
    [`${HEAD}# a comment |`, []],
    ['objective: Add the |\nchecks: []', []],
    ['objective: >\n  Add\n  |\nchecks: []', []],
  ];
  for (const [text, offered, kind] of values) {
    it(`offers [${offered.join(', ')}] at ${JSON.stringify(text.replace(HEAD, ''))}`, () => {
      assert.deepEqual(labels(text, kind), offered);
    });
  }

  const edits: [before: string, label: string, after: string][] = [
    ['obj|', 'objective', 'objective: '],
    ['ob|jx: Add', 'objective', 'objective: Add'],
    ['{ "obj|" }', 'objective', '{ "objective":  }'],
    ['{ "success_mode": "|" }', 'any', '{ "success_mode": "any" }'],
  ];
  for (const [before, label, after] of edits) {
    it(`turns ${before} into ${after}, with a description`, () => {
      const [file, offset] = at(before);
      const chosen = suggestionsAt(file, offset).find((suggestion) => suggestion.label === label);
      assert.ok(chosen?.description);
      assert.equal(file.text.slice(0, chosen.start) + chosen.text + file.text.slice(chosen.end), after);
    });
  }

  it('answers at any place in any half-typed text', () => {
    const piece = fc.constantFrom(
      'tasks',
      'id',
      ':',
      ' ',
      '\n',
      '- ',
      '[',
      ']',
      '{',
      '}',
      ',',
      '"',
      '*a',
      '&a',
      '? ',
      '<<',
      '---',
    );
    const text = fc.array(piece).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(text, text, (before, after) => {
        const [file, offset] = at(`${before}|${after}`);
        const spans = [...suggestionsAt(file, offset), explanationAt(file, offset) ?? []].flat();
        assert.ok(spans.every(({ start, end }) => start <= offset && offset <= end));
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('hover', () => {
  it('explains a key by its place, and nothing else', () => {
    assert.match(explanationAt(...at(`${HEAD}    time|out_seconds: 5`))?.text ?? '', /How long one run may take/);
    assert.match(explanationAt(...at('{ "tasks": [{ "sco|pe": [] }] }'))?.text ?? '', /narrow the contract's scope/);
    assert.equal(explanationAt(...at(`${HEAD}goal_id: ta|sks`)), null);
    assert.equal(explanationAt(...at(`${HEAD}unkn|own: 1`)), null);
  });
});

describe('inline problems', () => {
  const linesOf = (text: string, kind?: FileKind): (number | null)[] =>
    problemsIn(at(text, kind)[0], '').map(({ line }) => line);

  it('finds none in a sound file, and each on its line in a faulty one', () => {
    assert.deepEqual(linesOf(HEAD), []);
    assert.deepEqual(linesOf(`${HEAD}succes_mode: all\nlimits: { max_cost: lots }\n`), [6, 7]);
  });

  it("refuses agents in a repository's configuration alone", () => {
    const text = 'rope: 2\nagents: { claude: { model: opus } }\n';
    assert.deepEqual([linesOf(text, 'repository-config'), linesOf(text, 'user-config')], [[2], []]);
  });
});
