// JUnit XML. It may stand amid other output, or be cut short, so it is scanned for its tags and not parsed as a document.
import { inferred, qualified, relativeTo, reportOf, type Breakage, type TestCase, type TestReport } from './report';

const TAG = /<(\/?)(testsuite|testcase|failure|error|skipped)((?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'))*)\s*(\/?)>/g;
const FILE = /^(?:\S+|\/.*|[A-Z]:\\.*)\.(?:[cm]?[jt]sx?|py)$/;
/** What else runners call a case that stands for a whole file or class which could not be run. */
const STANDS_FOR_A_FILE = /^(?:initializationError|Test suite failed to run|TestMain|)$|" hook\b/;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

interface Case {
  name: string;
  file: string | null;
  isFile: boolean;
  failure: string | null;
  skipped: boolean;
}

export function readJunit(text: string, cwd: string): TestReport | null {
  if (!text.includes('<testsuite')) return null;
  const suites: string[] = [];
  const cases: Case[] = [];
  for (const [, closes, tag, attributes = '', empty] of text.replace(/<!\[CDATA\[[^]*?\]\]>/g, '').matchAll(TAG)) {
    const get = (name: string): string => attributeOf(attributes, name);
    const current = cases.at(-1);
    if (tag === 'testsuite' && closes) suites.pop();
    else if (tag === 'testsuite' && !empty) suites.push(get('name'));
    else if (closes || tag === 'testsuite') continue;
    else if (tag === 'testcase') cases.push(caseOf([get('file'), ...suites, get('classname')], get('name'), cwd));
    else if (current && tag === 'skipped') current.skipped = true;
    else if (current) current.failure = get('message');
  }

  const isBreakage = ({ isFile, failure, skipped }: Case): boolean =>
    failure !== null && !skipped && (isFile || failure === 'collection failure');
  const tests = cases.filter((one) => !isBreakage(one)).map(testOf);
  const breakages = cases.filter(isBreakage).map(breakageOf);
  const isCutShort = suites.length > 0 || (/<testsuites\b[^>]*(?<!\/)>/.test(text) && !text.includes('</testsuites>'));
  if (isCutShort) breakages.push(inferred('the report is cut short'));
  return reportOf({ total: tests.length, cases: tests, breakages, partial: isCutShort });
}

function caseOf(owners: string[], name: string, cwd: string): Case {
  const file = [...owners, name].find((one) => FILE.test(one));
  return {
    name: qualified(...new Set(owners), name),
    file: file === undefined ? null : relativeTo(cwd, file),
    isFile: FILE.test(name) || STANDS_FOR_A_FILE.test(name),
    failure: null,
    skipped: false,
  };
}

function testOf({ name, file, failure, skipped }: Case): TestCase {
  if (skipped) return { name, file, status: 'skipped' };
  return failure === null ? { name, file, status: 'passed' } : { name, file, status: 'failed', error: failure };
}

function breakageOf({ name, file, failure }: Case): Breakage {
  return { file, text: `${name}: ${failure ?? ''}`, ...(!/" hook\b|TestMain$/.test(name) && { unloadable: true }) };
}

function attributeOf(attributes: string, name: string): string {
  const [, , value = ''] = new RegExp(`\\s${name}=(["'])([^]*?)\\1`).exec(attributes) ?? [];
  return value.replace(/&(\w+);/g, (whole, entity: string) => ENTITIES[entity] ?? whole);
}
