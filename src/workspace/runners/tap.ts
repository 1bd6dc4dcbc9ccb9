// The Test Anything Protocol, with what node:test and tape add to it.
import { crashOf, isFileTitle } from './node-files';
import {
  captures,
  failure,
  inferred,
  qualified,
  relativeTo,
  reportOf,
  sections,
  sumOf,
  type Breakage,
  type Output,
  type TestCase,
  type TestReport,
} from './report';

const TEST_POINT = /^( *)(not )?ok\b *\d*(?: -)? *(.*)/gm;
const DIRECTIVE = /(?<!\\)# *(?:skip|todo|expected failure).*/i;
/** Errors in a group's own code or hooks, which keep its tests from running. */
const GROUP_ERROR = /failureType: 'hookFailed'|type: 'suite'[^]*failureType: 'testCodeFailure'/;

export function readTap(text: string, { cwd }: Output): TestReport | null {
  if (!/^(?:TAP version \d+|1\.\.\d+)/m.test(text)) return null;
  const isNode = /^# duration_ms /m.test(text);
  const cases: TestCase[] = [];
  const breakages: Breakage[] = captures(text, /^ *(Bail out!.*)/gm).map((line) => ({ file: null, text: line }));
  const groups: string[] = [];
  let [points, topPoints, files, heading] = [0, 0, 0, ''];
  // Comments come before the point that they introduce, and details after the one that they explain.
  let lead = text.slice(0, Math.max(0, text.search(TEST_POINT)));

  for (const {
    groups: [indent = '', not, description = ''],
    body,
  } of sections(text, TEST_POINT)) {
    for (const [, spaces = '', name = ''] of lead.matchAll(/^( *)# Subtest: (.*)/gm)) groups[spaces.length >> 2] = name;
    // Node prints tests' logs as comments. Tape prints the name of the test whose assertions follow.
    if (groups.length === 0) heading = captures(lead, /^# (.*)/gm).at(-1) ?? heading;
    points += 1;
    if (indent === '') topPoints += 1;

    const details = /^\s*---\n[^]*?\n *\.\.\.$/m.exec(body)?.[0] ?? '';
    const location = /^ *location: '(.*):\d+:\d+'/m.exec(details)?.[1];
    const file = location === undefined ? null : relativeTo(cwd, location);
    const title = description
      .replace(/ # time=.*/, '')
      .replace(DIRECTIVE, '')
      .trim();
    const name = qualified(file, heading, ...groups.slice(0, indent.length >> 2), title) || `test ${points}`;
    const isSuite = details.includes("type: 'suite'");
    const isLeaf = !isSuite && !/^ +1\.\.\d+$/m.test(lead);

    if (DIRECTIVE.test(description))
      cases.push({ name: file === null ? name : name.slice(`${file} > `.length), file, status: 'skipped' });
    else if (not ? /^ *exitCode: /m.test(details) : isNode && isLeaf && indent === '' && isFileTitle(title, cwd)) {
      files += 1;
      if (not) breakages.push(crashOf(title, lead, cwd));
    } else if (!not) {
      if (!isSuite) cases.push({ name, file, status: 'passed' });
    } else if (GROUP_ERROR.test(details)) breakages.push({ file, text: `${name}: ${errorOf(details)}` });
    else if (!details.includes("failureType: 'subtestsFailed'")) cases.push(failure(name, file, errorOf(details)));
    lead = body.replace(details, '');
  }

  const isCutShort = topPoints < sumOf(text, /^1\.\.(\d+)/gm) || !/^1\.\.\d+/m.test(text);
  if (isCutShort) breakages.push(inferred('the run ended before its plan was complete'));
  return reportOf({
    total: isNode ? sumOf(text, /^# tests (\d+)$/gm) - files : points,
    ...(isNode && { skipped: sumOf(text, /^# (?:skipped|todo) (\d+)$/gm) }),
    cases,
    breakages,
    // Elsewhere a point may be an assertion, whose text depends on how it went.
    whole: isNode,
    partial: isCutShort || breakages.some(({ text }) => text.startsWith('Bail out!')),
  });
}

function errorOf(details: string): string {
  const kind = /^ *name: '(\w+)'/m.exec(details)?.[1];
  const message = /^ *error: (?:[|>]-?\n *)?(.*)/m.exec(details)?.[1]?.replace(/^(['"])(.*)\1$/, '$2');
  return [kind, message].filter(Boolean).join(': ');
}
