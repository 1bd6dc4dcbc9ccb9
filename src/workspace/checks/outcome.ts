// What one execution of a check amounts to.
import { maskSecrets } from '../../core/base/secrets';
import { duration, oneLine, plural } from '../../core/base/text';
import type { MetricCheck, RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome, TestCounts } from '../../core/model/readings';
import type { Environment } from '../../system/process';
import { namesOf, type TestReport } from '../runners/report';
import type { Invocation } from '../toolchain/invocations';
import { complaintsIn } from './complaints';
import { countsOfFailure, countsOfPass, failingIn } from './counts';
import {
  classOfBreakages,
  classOfErrors,
  classOfTests,
  condensed,
  firstError,
  withoutPlaces,
  type Tidy,
} from './error-class';
import { excerptOf } from './excerpt';
import type { Execution } from './execute';
import { breachOf } from './metric';
import { needsTerminal, RUN_ONCE } from './never-ends';
import { reachedNoTest } from './no-test';

interface Circumstances {
  /** Every name that the output may give to the project folder or the top of its repository. */
  folders: string[];
  env: Environment;
  /** For a command that did not start. */
  remedy: string | null;
  /** How to mend a script in the repository that could not be executed. */
  brokenScript: string | null;
  report: TestReport | null;
  invocations: readonly Invocation[];
  expected: readonly string[];
}

type Judgement = Pick<CheckOutcome, 'result' | 'summary'> &
  Partial<Pick<CheckOutcome, 'tests' | 'errorClass' | 'complaints' | 'reachedNoTest' | 'neverEnds'>>;

export function outcomeOf(check: RunnableCheck, execution: Execution, circumstances: Circumstances): CheckOutcome {
  const mask = (text: string): string => maskSecrets(text, circumstances.env);
  const tidy: Tidy = (text) => withoutPlaces(mask(text), circumstances.folders);
  const { result, summary, tests = null, errorClass = summary, ...more } = judge(check, execution, circumstances, tidy);
  const excerpt = result === 'pass' ? [] : [excerptOf(shortened(execution), mask), circumstances.brokenScript];
  return {
    result,
    exitCode: execution.exit.code,
    summary: oneLine(mask(summary), 300),
    metric: result === 'unknown' || execution.exit.code !== 0 ? null : execution.metric,
    tests,
    errorClass: result === 'pass' ? '' : mask(errorClass),
    ...more,
    excerpt: excerpt.filter(Boolean).join('\n'),
    durationMs: execution.durationMs,
  };
}

/** For a check that is not even started, because `watcher` is among its commands. */
export function outcomeOfWatcher(watcher: string, env: Environment): CheckOutcome {
  const summary = `never ends: \`${oneLine(maskSecrets(watcher, env), 120)}\` watches for changes. ${RUN_ONCE}`;
  const nothing = { exitCode: null, metric: null, tests: null, excerpt: '', durationMs: 0 };
  return { ...nothing, result: 'unknown', summary, errorClass: summary, neverEnds: true };
}

function shortened(execution: Execution): Execution {
  return { ...execution, stdout: condensed(execution.stdout), stderr: condensed(execution.stderr) };
}

function judge(check: RunnableCheck, execution: Execution, circumstances: Circumstances, tidy: Tidy): Judgement {
  const { exit, ended } = execution;
  const { report, brokenScript, invocations } = circumstances;
  const unknown = (summary: string): Judgement => ({ result: 'unknown', summary });
  if (ended === 'timeout') return unknown(`timed out after ${duration(check.timeout_seconds * 1000)}`);
  if (ended === 'stopped') return unknown('was stopped');
  if (ended === 'watching') return { ...unknown(`never ends: it watches for changes. ${RUN_ONCE}`), neverEnds: true };
  if (brokenScript !== null) return { result: 'fail', summary: brokenScript, reachedNoTest: true };
  if (exit.startFailure !== null) return unknown(`could not start: ${circumstances.remedy ?? exit.startFailure}`);
  if (exit.code === null) return unknown(`was killed by ${exit.signal ?? 'a signal'}`);
  if (exit.code === 0 && check.kind === 'metric') return judgeMetric(check, execution.metric);
  if (exit.code === 0) {
    const tests = report && countsOfPass(report, circumstances.expected, tidy);
    return { result: 'pass', summary: summaryOfPass(tests), tests };
  }
  const judgement =
    report && report.failed + namesOf(report, 'failed').length + report.breakages.length > 0
      ? judgeTests(shortened(execution), report, tidy)
      : judgeErrors(execution, circumstances, tidy);
  const isUnreached = judgement.result === 'fail' && reachedNoTest(execution, report, invocations);
  return isUnreached ? { ...judgement, reachedNoTest: true } : judgement;
}

function summaryOfPass(tests: TestCounts | null): string {
  if (tests && tests.failed > 0) return `exited with 0, but reports ${plural(tests.failed, 'failure')}`;
  if (tests?.total === 0) return 'passed, but ran no tests';
  if (!tests?.total) return 'passed';
  return tests.skipped === tests.total ? 'passed, but skipped every test' : `passed (${plural(tests.total, 'test')})`;
}

function judgeMetric(check: MetricCheck, value: number | null): Judgement {
  if (value === null) return { result: 'unknown', summary: `printed no number that matches /${check.pattern}/` };
  const breach = breachOf(check, value);
  if (breach === null) return { result: 'pass', summary: `${check.id} is ${value}` };
  // The value is left out of the class, since no measurement repeats exactly.
  return { result: 'fail', summary: `${check.id} is ${value}, ${breach}`, errorClass: `${check.id} is ${breach}` };
}

/** A failure that no test accounts for. */
function judgeErrors(execution: Execution, { report, invocations }: Circumstances, tidy: Tidy): Judgement {
  const short = shortened(execution);
  const error = firstError(short);
  if (error !== null && report === null && needsTerminal(error)) {
    const remedy = 'Give a command that runs without one, as in CI.';
    return {
      result: 'unknown',
      summary: `needs a terminal, and checks have none. ${remedy} It said: ${error}`,
      neverEnds: true,
    };
  }
  const complaints = complaintsIn(execution, invocations, tidy);
  return {
    result: 'fail',
    summary: `exited with ${execution.exit.code ?? ''}${error === null ? '' : `: ${error}`}`,
    errorClass: classOfErrors(short, tidy),
    ...(complaints && { complaints }),
  };
}

/** Whatever may hide failing tests counts as one more failure, without a name, so that the list reads as partial. */
function judgeTests(execution: Execution, report: TestReport, tidy: Tidy): Judgement {
  const failing = failingIn(report, tidy);
  const counted = Math.max(report.failed, failing.length);
  const breakages = report.breakages.map(({ text }) => text);
  const isListed = failing.length === counted && !execution.cut;
  const classes = [
    failing.length > 0 && classOfTests(failing),
    breakages.length > 0 && classOfBreakages(breakages, tidy),
    !isListed && classOfErrors(execution, tidy),
  ];
  return {
    result: 'fail',
    summary: summaryOf(report, counted),
    tests: countsOfFailure(report, counted + breakages.length + (execution.cut ? 1 : 0), tidy),
    errorClass: classes.filter(Boolean).join('; '),
  };
}

function summaryOf({ total, breakages }: TestReport, counted: number): string {
  const tests = total === null || total < counted ? plural(counted, 'test') : `${counted} of ${plural(total, 'test')}`;
  const [breakage] = breakages;
  if (breakage === undefined) return `${tests} failed`;
  return `${counted > 0 ? `${tests} failed, and others` : 'tests'} may not have run: ${breakage.text}`;
}
