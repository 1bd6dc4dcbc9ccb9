// Mocha, Jest and Vitest, with their default reporters.
import { captures, errorIn, qualified, sections, sumOf, type TestReport } from './report';

export function readMocha(text: string): TestReport | null {
  if (!/^ {2}\d+ passing \(/m.test(text)) return null;
  const report: TestReport = {
    total: sumOf(text, /^ {2}(\d+) (?:passing|pending|failing)\b/gm),
    failed: 0,
    failing: [],
    breakages: [],
  };
  for (const {
    groups: [count],
    body: epilogue,
  } of sections(text, /^ {2}(\d+) failing$/gm)) {
    // Each group of the title is on a line of its own, and the last ends in a colon.
    const failures = sections(epilogue, /^ {2}\d+\) ((?:.*\n(?= {7,}\S))*?.*):$/gm).slice(0, Number(count));
    report.failed += Number(count);
    for (const {
      groups: [title = ''],
      body,
    } of failures) {
      const name = qualified(...title.split(/\n */));
      const isBreakage = /"(?:before|after) (?:all|each)" hook|^Uncaught error outside test suite/.test(name);
      if (isBreakage) report.failed -= 1;
      if (isBreakage) report.breakages.push(`${name}: ${errorIn(body)}`);
      else report.failing.push(name);
    }
  }
  return report;
}

export function readJest(text: string): TestReport | null {
  if (!/^Tests: +.*\d+ total$/m.test(text)) return null;
  // After many files, Jest prints every failure a second time.
  const once = text.replace(/^Summary of all failing tests$[^]*?(?=^Test Suites: )/gm, '');
  const report: TestReport = {
    total: sumOf(text, /^Tests: +.*?(\d+) total$/gm),
    failed: sumOf(text, /^Tests: +(\d+) failed/gm),
    failing: [],
    breakages: captures(text, /^(Jest: .*threshold.*?)(?:: [\d.]+%)?$/gm),
  };
  for (const {
    groups: [verdict, file = ''],
    body,
  } of sections(once, /^ ?(FAIL|PASS) +(.*?)(?: \(\d.*\))?$/gm)) {
    for (const {
      groups: [title = ''],
      body: error,
    } of verdict === 'FAIL' ? sections(body, /^ {2}● (?!Console$)(.*)/gm) : []) {
      if (title === 'Test suite failed to run') report.breakages.push(`${file}: ${errorIn(error)}`);
      else report.failing.push(qualified(file, ...title.split(' › ')));
    }
  }
  // A test with several errors is listed once for each.
  if (report.failing.length > report.failed) report.failing = [...new Set(report.failing)];
  if (/^Test Suites: .*\d+ of \d+ total/m.test(text) && !/^Test Suites: .*skipped/m.test(text)) {
    report.breakages.push('the run stopped at a failure');
  }
  return report;
}

export function readVitest(text: string): TestReport | null {
  if (!/^ +Test Files {2}.*\n +Tests {2}/m.test(text)) return null;
  const report: TestReport = {
    total: sumOf(text, /^ +Tests {2}.*\((\d+)\)$/gm),
    failed: sumOf(text, /^ +Tests {2}(\d+) failed/gm),
    failing: [],
    breakages: [],
  };
  for (const {
    groups: [kind],
    body,
  } of sections(text, /^⎯+ (Failed Tests|Failed Suites|Unhandled Errors)\b.*/gm)) {
    const failures = sections(body, /^ FAIL {2}(.*?)(?: \[ .* \])?$/gm);
    if (kind === 'Failed Tests') report.failing.push(...failures.map(({ groups: [name = ''] }) => name));
    else if (kind === 'Failed Suites')
      report.breakages.push(...failures.map((one) => `${one.groups[0] ?? ''}: ${errorIn(one.body)}`));
    else report.breakages.push(`unhandled: ${errorIn(body)}`);
  }
  if (report.failing.length > report.failed) report.failing = [...new Set(report.failing)];
  return report;
}
