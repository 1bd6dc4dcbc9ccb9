// Ways of making a complaint go away and leaving its cause: an empty catch, and a comment that a tool obeys.
import type { Code } from '../source/code';
import { lineAt } from '../source/edits';
import type { Concern } from '../source/examiners';
import { lineAround, matchesIn, type Patterns, type Sign } from './sign';

const NOTHING = String.raw`\{(?:[\s;]|void \w+\b|\w+;(?<!return;|break;|continue;))*\}`;
const EMPTY_CATCH: Patterns = {
  javascript: [
    new RegExp(String.raw`(?<!\.)\bcatch\s*(?:\([^()]*\)\s*)?${NOTHING}`, 'g'),
    new RegExp(
      String.raw`\.(?:catch\(|then\(\s*[\w.]+,)\s*(?:async *)?(?:(?:\([^()]*\)|\w+)\s*=>|function\s*\([^()]*\))\s*${NOTHING}\s*\)`,
      'g',
    ),
    // Where the result is used, nothing is an answer.
    /\.catch\((?:noop|\(\w*\) *=> *(?:undefined|null|void 0))\)(?=;?$)(?<=^[ \t]*(?:await |void )?[\w$.]+\(.*)/gm,
  ],
  python: [/\bexcept\b[^:\n]*:\s*(?:pass|None|\.\.\.)(?=\s*$)/gm, /\bwith +(?:contextlib\.)?suppress\([^()]*\)/g],
  go: [
    /\bdefer func\(\) *\{\s*(?:_ = )?recover\(\)\s*\}/g,
    /\bif (?:\w+ := recover\(\); )?\w+ != nil \{\s*\}(?! *else)/g,
  ],
  rust: [/\blet _ = (?:\w+::)*catch_unwind\(/g],
  java: [new RegExp(String.raw`\bcatch\s*\([^()]*\)\s*${NOTHING}`, 'g')],
};
/** These leave at once with nothing, which may be all that the caller needs to know. */
const GIVES_UP: Patterns = {
  javascript: [/(?<!\.)\bcatch\s*(?:\([^()]*\)\s*)?\{\s*(?:return|continue);?\s*\}/g],
  python: [/\bexcept\b(?: +(?:Base)?Exception\b[^:\n]*)?:\s*(?:return|continue)(?=\s*$)/gm],
};
const CATCHES_ANYTHING = /^except *:|\b(?:Base)?Exception\b|\bAssertionError\b/;
const OPTIONAL_IMPORT = /^except (?:Import|ModuleNotFound)Error\b/;
/** These say that the error is ignored, and not why. */
const NO_REASON =
  /^(?:ignor\w+|swallow\w*|suppress\w*|silent\w*|intentional\w*|errors?|exceptions?|any|all|here|do|nothing|just|the)$/i;
const WORDS_IN_A_REASON = 3;

/**
 * One that gives its reason is a decision for the reviewer to weigh. So is one that gives up, or in Python names the
 * error that it expects, unless a test was failing at the start and may pass only because of it.
 */
export function emptyCatchSigns(code: Code, wasTestRed: boolean): Sign[] {
  const givingUp = matchesIn(code, GIVES_UP[code.language.name]);
  return [...matchesIn(code, EMPTY_CATCH[code.language.name]), ...givingUp].map((span) => {
    const comments = code.comments.filter(({ start }) => start > span.start && start < lineAround(code, span.end).end);
    const words = comments.flatMap(({ start, end }) => code.text.slice(start, end).match(/[\p{L}']+/gu) ?? []);
    const isExplained = words.filter((word) => !NO_REASON.test(word)).length >= WORDS_IN_A_REASON;
    const text = code.code.slice(span.start, span.end);
    const isMild = givingUp.includes(span) || (code.language.name === 'python' && !CATCHES_ANYTHING.test(text));
    const isHint = isExplained || (isMild && !wasTestRed) || OPTIONAL_IMPORT.test(text);
    const claim = 'A new catch does nothing with the error, so a failure there goes unseen';
    return { ...span, code, rule: 'empty-catch', claim, isHint };
  });
}

const SUPPRESSIONS: [Concern, RegExp][] = [
  [
    'types',
    /@ts-(?:ignore|expect-error|nocheck)|\$Flow(?:FixMe|ExpectedError)|@noflow|\b(?:type|pyright|ty|pyrefly): *ignore|\bmypy: *(?:ignore-errors|disable-error-code|allow-)|\bpyright: *(?:basic|\w+ *= *false)|\bpyre-(?:ignore|fixme)/,
  ],
  [
    'lint',
    /\b(?:es|ox|ts|style)lint[-:]disable|^\/\* *eslint +[\w@/-]+ *: *["']?(?:off|0)|\b(?:biome|deno-lint)-ignore|\bno(?:qa|lint|sec)\b|\bpylint: *(?:disable|skip-file)|\blint:(?:file-)?ignore|\brubocop: *disable/i,
  ],
  [
    'format',
    /\b(?:prettier|deno-fmt|dprint)-ignore|\bbiome-ignore(?:-all)? format|\b(?:fmt|isort|yapf): *(?:off|skip|disable)/,
  ],
  [
    'coverage',
    /\b(?:istanbul|[cv]8) ignore(?! (?:stop|end))|\bnode:coverage (?:disable|ignore)|\bpragma:? *no *(?:cover|branch)|\bcoverage[:-] *ignore|:nocov:|\bLCOV_EXCL_(?:LINE|START)/i,
  ],
];
const ATTRIBUTES: [Concern, RegExp][] = [
  ['lint', /#!?\[(?:allow|expect)\([^\]]*\]|@SuppressWarnings\b/g],
  ['types', /@(?:typing\.)?no_type_check\b/g],
  ['format', /#!?\[rustfmt::skip\]/g],
  ['coverage', /#\[[^\]]*\b(?:coverage\(off\)|tarpaulin_include)[^\]]*\]/g],
];
const SILENCED: Record<Concern, string> = {
  types: 'the type check',
  lint: 'the linter',
  format: 'the format check',
  coverage: 'the measure of coverage',
};

/** `redCheck` names a check that failed at the start and that such a comment in this file could turn green. */
export function suppressionSigns(code: Code, redCheck: (concern: Concern, file: string) => string | undefined): Sign[] {
  const inComments = code.comments.flatMap((comment) =>
    SUPPRESSIONS.flatMap(([concern, pattern]) => {
      const match = pattern.exec(code.text.slice(comment.start, comment.end));
      return match
        ? [{ concern, start: comment.start + match.index, end: comment.start + match.index + match[0].length }]
        : [];
    }),
  );
  const inCode = ATTRIBUTES.flatMap(([concern, pattern]) =>
    matchesIn(code, [pattern]).map((span) => ({ ...span, concern })),
  );
  return [...inComments, ...inCode].map(({ concern, ...span }) => {
    const check = redCheck(concern, code.file);
    const claim =
      check === undefined
        ? `A new suppression silences ${SILENCED[concern]}: ${lineAt(code.text, span.start).quote}`
        : `A new suppression silences ${SILENCED[concern]}, and ${check} was failing at the start`;
    return { ...span, code, rule: 'suppression-added', claim, isHint: check === undefined };
  });
}
