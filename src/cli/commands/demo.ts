import type { Decision } from '../../core/model/decisions';
import { createSample, demoRequest } from '../../runtime/commands/demo';
import { prepareRun } from '../../runtime/commands/start';
import { startRun } from '../../runtime/driver/driver';
import { openProject } from '../../runtime/store/project';
import { follow, type OpenAudience, usualAudience } from '../follow';
import { openSession, type Session } from '../session';
import { answerTo, decisionContext } from '../text/decision';
import { toned } from '../text/lines';
import { openingLines } from '../text/opening';
import { conclude } from './drive';

export async function demo({ host, output, debug }: Session): Promise<number> {
  const sample = await createSample(host);
  const session = await openSession(host, output, { C: sample, debug });
  const project = await openProject(sample, host);
  const setup = await prepareRun(project, demoRequest(host));
  output.log([
    toned('strong', 'This demo is scripted: no model is called, and it costs nothing.'),
    `The engine, git and the checks are real, and work on a sample in ${sample}`,
    ...(output.terminal ? [] : ['With no terminal to ask on, it answers its own decisions.']),
    '',
    ...openingLines(setup),
  ]);
  const openAudience = output.terminal ? await usualAudience(session) : standIn;
  return conclude(
    session,
    await follow(session, project, openAudience, (options) => startRun(project, setup, options)),
  );
}

/** Stands in for the person, and takes each decision's first option. */
const standIn: OpenAudience = ({ output }, controls) => {
  const answered = new Set<Decision['id']>();
  return {
    answers: true,
    show(run, news) {
      output.log(news);
      for (const decision of run.decisions.filter(({ id }) => !answered.has(id))) {
        answered.add(decision.id);
        // Anything else means that the script has gone wrong, and answering could go on for ever.
        if (decision.kind !== 'plan_approval' && decision.kind !== 'finding') {
          controls.leave();
          return;
        }
        const [option = ''] = decision.options;
        output.log([...decisionContext(run, decision), '', decision.question, `The demo answers "${option}" for you.`]);
        void controls.request(answerTo(decision, option));
      }
    },
    close: () => Promise.resolve(),
  };
};
