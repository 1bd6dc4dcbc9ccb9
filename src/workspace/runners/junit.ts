// JUnit XML. It may stand amid other output, or be cut short, so it is scanned for its tags and not parsed as a document.
import { qualified, type TestReport } from './report';

const TAG = /<(\/?)(testsuite|testcase|failure|error|skipped)((?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'))*)\s*(\/?)>/g;
/** What runners call a case that stands for a whole file or class which could not be run. */
const STANDS_FOR_A_FILE =
  /(?:^\S+|^\/.*|^[A-Z]:\\.*)\.(?:[cm]?[jt]sx?|py)$|^(?:initializationError|Test suite failed to run|TestMain|)$|" hook\b/;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

interface Case {
  name: string;
  isFile: boolean;
  failure: string | null;
  skipped: boolean;
}

export function readJunit(text: string): TestReport | null {
  if (!text.includes('<testsuite')) return null;
  const suites: string[] = [];
  const cases: Case[] = [];
  for (const [, closes, tag, attributes = '', empty] of text.replace(/<!\[CDATA\[[^]*?\]\]>/g, '').matchAll(TAG)) {
    const get = (name: string): string => attributeOf(attributes, name);
    const current = cases.at(-1);
    if (tag === 'testsuite' && closes) suites.pop();
    else if (tag === 'testsuite' && !empty) suites.push(get('name'));
    else if (closes || tag === 'testsuite') continue;
    else if (tag === 'testcase') cases.push(caseOf([get('file'), ...suites, get('classname')], get('name')));
    else if (current && tag === 'skipped') current.skipped = true;
    else if (current) current.failure = get('message');
  }

  const failed = cases.filter(({ failure, skipped }) => failure !== null && !skipped);
  const isBreakage = ({ isFile, failure }: Case): boolean => isFile || failure === 'collection failure';
  const failing = failed.filter((one) => !isBreakage(one)).map(({ name }) => name);
  const breakages = failed.filter(isBreakage).map(({ name, failure }) => `${name}: ${failure ?? ''}`);
  const isCutShort = suites.length > 0 || (/<testsuites\b[^>]*(?<!\/)>/.test(text) && !text.includes('</testsuites>'));
  return {
    total: cases.length,
    failed: failing.length,
    failing,
    breakages: isCutShort ? [...breakages, 'the report is cut short'] : breakages,
  };
}

function caseOf(owners: string[], name: string): Case {
  return {
    name: qualified(...new Set(owners), name),
    isFile: STANDS_FOR_A_FILE.test(name),
    failure: null,
    skipped: false,
  };
}

function attributeOf(attributes: string, name: string): string {
  const [, , value = ''] = new RegExp(`\\s${name}=(["'])([^]*?)\\1`).exec(attributes) ?? [];
  return value.replace(/&(\w+);/g, (whole, entity: string) => ENTITIES[entity] ?? whole);
}
