// What one execution of a check amounts to.
import { maskSecrets } from '../../core/base/secrets';
import { duration, oneLine, plural } from '../../core/base/text';
import type { MetricCheck, RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome } from '../../core/model/readings';
import type { Environment } from '../../system/process';
import { namesOf, type TestReport } from '../runners/report';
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

/** Every outcome is journalled. Past this many names, failures are compared by their class. */
const MOST_NAMES = 500;

interface Circumstances {
  /** Every name that the output may give to the project folder or the top of its repository. */
  folders: string[];
  env: Environment;
  /** For a command that did not start. */
  remedy: string | null;
  report: TestReport | null;
}

type Judgement = Pick<CheckOutcome, 'result' | 'summary'> & Partial<Pick<CheckOutcome, 'tests' | 'errorClass'>>;

export function outcomeOf(check: RunnableCheck, execution: Execution, circumstances: Circumstances): CheckOutcome {
  const mask = (text: string): string => maskSecrets(text, circumstances.env);
  const { report } = circumstances;
  const short = { ...execution, stdout: condensed(execution.stdout), stderr: condensed(execution.stderr) };
  const { result, summary, tests = null, errorClass = summary } = judge(check, short, report, circumstances);
  return {
    result,
    exitCode: execution.exit.code,
    summary: oneLine(mask(summary), 300),
    metric: result === 'unknown' || execution.exit.code !== 0 ? null : execution.metric,
    tests,
    errorClass: result === 'pass' ? '' : mask(errorClass),
    excerpt: result === 'pass' ? '' : excerptOf(short, mask),
    durationMs: execution.durationMs,
  };
}

function judge(
  check: RunnableCheck,
  execution: Execution,
  report: TestReport | null,
  circumstances: Circumstances,
): Judgement {
  const { exit, ended } = execution;
  const unknown = (summary: string): Judgement => ({ result: 'unknown', summary });
  if (ended === 'timeout') return unknown(`timed out after ${duration(check.timeout_seconds * 1000)}`);
  if (ended === 'stopped') return unknown('was stopped');
  if (exit.startFailure !== null) return unknown(`could not start: ${circumstances.remedy ?? exit.startFailure}`);
  if (exit.code === null) return unknown(`was killed by ${exit.signal ?? 'a signal'}`);
  if (exit.code === 0 && check.kind === 'metric') return judgeMetric(check, execution.metric);
  if (exit.code === 0) {
    const total = report?.total ?? null;
    const summary =
      total === null ? 'passed' : total === 0 ? 'passed, but ran no tests' : `passed (${plural(total, 'test')})`;
    return { result: 'pass', summary, tests: report && { total, failed: 0, failing: [] } };
  }
  return judgeFailure(execution, report, (text) =>
    withoutPlaces(maskSecrets(text, circumstances.env), circumstances.folders),
  );
}

function judgeMetric(check: MetricCheck, value: number | null): Judgement {
  if (value === null) return { result: 'unknown', summary: `printed no number that matches /${check.pattern}/` };
  const breach = breachOf(check, value);
  if (breach === null) return { result: 'pass', summary: `${check.id} is ${value}` };
  // The value is left out of the class, since no measurement repeats exactly.
  return { result: 'fail', summary: `${check.id} is ${value}, ${breach}`, errorClass: `${check.id} is ${breach}` };
}

/** Whatever may hide failing tests counts as one more failure, without a name, so that the list reads as partial. */
function judgeFailure(execution: Execution, report: TestReport | null, tidy: Tidy): Judgement {
  const counted = report ? Math.max(report.failed, namesOf(report, 'failed').length) : 0;
  if (report === null || counted + report.breakages.length === 0) {
    const error = firstError(execution);
    const summary = `exited with ${execution.exit.code ?? ''}${error === null ? '' : `: ${error}`}`;
    return { result: 'fail', summary, errorClass: classOfErrors(execution, tidy) };
  }
  const failing = distinct(
    namesOf(report, 'failed')
      .map((name) => oneLine(tidy(name), 500))
      .sort(),
  );
  const failed = counted + report.breakages.length + (execution.cut ? 1 : 0);
  const isListed = failing.length === counted && !execution.cut;
  const classes = [
    failing.length > 0 && classOfTests(failing),
    report.breakages.length > 0 &&
      classOfBreakages(
        report.breakages.map(({ text }) => text),
        tidy,
      ),
    !isListed && classOfErrors(execution, tidy),
  ];
  return {
    result: 'fail',
    summary: summaryOf(report, counted),
    tests: { total: report.total, failed, failing: failing.slice(0, MOST_NAMES) },
    errorClass: classes.filter(Boolean).join('; '),
  };
}

function summaryOf({ total, breakages }: TestReport, counted: number): string {
  const tests = total === null || total < counted ? plural(counted, 'test') : `${counted} of ${plural(total, 'test')}`;
  const [breakage] = breakages;
  if (breakage === undefined) return `${tests} failed`;
  return `${counted > 0 ? `${tests} failed, and others` : 'tests'} may not have run: ${breakage.text}`;
}

/** Two failures must not pass for one, even where a runner gives them the same name. */
function distinct(names: string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((name) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}
