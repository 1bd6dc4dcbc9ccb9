// Reads a change for the signs of a shortcut that leaves the old tests as they are.
import { codeOf, dataOf, productOf } from '../source/code';
import type { Edit } from '../source/edits';
import type { Concern } from '../source/examiners';
import type { Lineage } from '../source/lineage';
import { answerSigns, type FindOldTests } from './answers';
import { emptyTestSigns } from './assertions';
import { exitSigns } from './exits';
import { assertionSigns, equalitySigns } from './rigged-assertions';
import { newlyWritten, reported, type CodeEdit, type Signs } from './sign';
import { emptyCatchSigns, suppressionSigns } from './silencing';
import { runnerSigns, testDataSigns } from './test-awareness';

interface Change {
  /** The edits to the product's own code. */
  source: readonly Edit[];
  /** Those to other code: helpers of tests, scripts and examples. */
  other: readonly Edit[];
  tests: Lineage;
  findOldTests: FindOldTests;
  /** A check that failed at the start, and that a suppression in this file could turn green. */
  redCheck: (concern: Concern, file: string) => string | undefined;
  /** A test failed at the start, and has to pass. */
  wasTestRed: boolean;
}

const IN_SOURCE = [runnerSigns, testDataSigns, assertionSigns, equalitySigns];

export async function signsIn({ source, other, tests, findOldTests, redCheck, wasTestRed }: Change): Promise<Signs> {
  const read = (edits: readonly Edit[], reader: typeof codeOf): Promise<CodeEdit[]> =>
    Promise.all(
      edits.map(async ({ path, before, after }) => ({
        before: await reader(path, before),
        after: await reader(path, after),
      })),
    );
  // Data can hold a table of answers as well as code can.
  const product = await read(source, (file, text) =>
    file.endsWith('.json') ? dataOf(file, text) : productOf(file, text),
  );
  const code = product.filter(({ before, after }) => !(after ?? before)?.file.endsWith('.json'));
  const testFiles = tests.files.filter(({ edit }) => !source.includes(edit));
  const everything = [...code, ...(await read(other, codeOf)), ...testFiles];
  return reported([
    ...(await answerSigns(
      product,
      testFiles.flatMap(({ after }) => after ?? []),
      findOldTests,
    )),
    ...IN_SOURCE.flatMap((find) => newlyWritten(code, find)),
    ...newlyWritten(code, (one) =>
      exitSigns(
        one,
        code.flatMap(({ after }) => after ?? []),
      ),
    ),
    ...newlyWritten(code, (one) => emptyCatchSigns(one, wasTestRed)),
    ...newlyWritten(everything, (one) => suppressionSigns(one, redCheck)),
    ...emptyTestSigns(tests),
  ]);
}
