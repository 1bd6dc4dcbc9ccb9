// `SAMPLE=1/20 npm run mutate` tries the first of every twenty mutants. Stryker leaves those that a checker refuses
// out of the score, and lists them as errors.
import { CheckStatus } from '@stryker-mutator/api/check';
import { declareFactoryPlugin, PluginKind } from '@stryker-mutator/api/plugin';

const [nth, every] = (process.env.SAMPLE ?? '1/1').split('/').map(Number);

const verdictOn = ({ id }) =>
  (Number(id) % every) + 1 === nth
    ? { status: CheckStatus.Passed }
    : { status: CheckStatus.CompileError, reason: 'Not in the sample' };

const sampler = () => ({
  init: async () => {},
  group: async (mutants) => [mutants.map(({ id }) => id)],
  check: async (mutants) => Object.fromEntries(mutants.map((mutant) => [mutant.id, verdictOn(mutant)])),
});

export const strykerPlugins = [declareFactoryPlugin(PluginKind.Checker, 'sample', sampler)];
