// The Test Anything Protocol, with what node:test and tape add to it.
import { captures, crashIn, qualified, relativeTo, sections, sumOf, type Output, type TestReport } from './report';

const TEST_POINT = /^( *)(not )?ok\b *\d*(?: -)? *(.*)/gm;
const DIRECTIVE = /(?<!\\)# *(?:skip|todo)/i;
/** Errors in a group's own code or hooks, which keep its tests from running. */
const GROUP_ERROR = /failureType: 'hookFailed'|type: 'suite'[^]*failureType: 'testCodeFailure'/;

export function readTap(text: string, { cwd }: Output): TestReport | null {
  if (!/^(?:TAP version \d+|1\.\.\d+)/m.test(text)) return null;
  const report: TestReport = { total: 0, failed: 0, failing: [], breakages: captures(text, /^ *(Bail out!.*)/gm) };
  const groups: string[] = [];
  let [points, topPoints, heading] = [0, 0, ''];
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
    const title = description.replace(/ # time=.*/, '').trim();
    const name = qualified(
      location && relativeTo(cwd, location),
      heading,
      ...groups.slice(0, indent.length >> 2),
      title,
    );
    if (not !== undefined && !DIRECTIVE.test(description)) {
      if (/^ *exitCode: /m.test(details)) report.breakages.push(`${relativeTo(cwd, title)}: ${crashIn(lead)}`);
      else if (GROUP_ERROR.test(details)) report.breakages.push(`${name}: ${/error: (.*)/.exec(details)?.[1] ?? ''}`);
      else if (!details.includes("failureType: 'subtestsFailed'")) report.failing.push(name || `test ${points}`);
    }
    lead = body.replace(details, '');
  }

  const planned = sumOf(text, /^1\.\.(\d+)/gm);
  if (topPoints < planned || !/^1\.\.\d+/m.test(text))
    report.breakages.push('the run ended before its plan was complete');
  const isNode = /^# duration_ms /m.test(text);
  return { ...report, failed: report.failing.length, total: isNode ? sumOf(text, /^# tests (\d+)$/gm) : points };
}
