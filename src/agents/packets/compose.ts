// What an agent is told: its role's prompt, and a packet with the material for this one call.
import { maskerFor } from '../../core/base/secrets';
import type { Run } from '../../core/model/run';
import type { Call } from '../../core/model/steps';
import { codeReviewPacket } from './code-review';
import { earlierSection, rulesSection } from './context';
import { instructionsFor } from './instructions';
import { layOut, quote, section, shorten, type Section } from './layout';
import type { Materials } from './materials';
import { ideatorPacket, plannerPacket, planReviewPacket } from './planning';
import { analystPacket, explorerPacket, routerPacket } from './routing';
import { recoveryPacket, workerPacket } from './work';

export type { Materials } from './materials';

const REFUSAL_CHARS = 4000;

export async function composePrompt(
  run: Run,
  call: Call,
  materials: Materials,
): Promise<{ instructions: string; packet: string }> {
  const mask = maskerFor(materials.env);
  const masking: Materials = { ...materials, attach: (name, text) => materials.attach(name, mask(text)) };
  const instructions = instructionsFor(call.role, run.setup, materials.installDir);
  const sections = await sectionsFor(run, call, masking);
  const remembers = call.thread !== null && run.threads[call.thread]?.agent === call.agent;
  const background = remembers ? [] : [earlierSection(run), rulesSection(await materials.ruleFiles())];
  // A packet opens with a heading of Belay's, since an agent may take a leading "/word" for a command.
  const packet = await layOut([...sections.toSpliced(1, 0, ...background), refusalSection(run, call)], {
    ...materials,
    mask,
  });
  return { instructions: mask(instructions), packet };
}

async function sectionsFor(run: Run, call: Call, materials: Materials): Promise<Section[]> {
  switch (call.role) {
    case 'worker':
      return workerPacket(run, call);
    case 'recovery':
      return recoveryPacket(run, call);
    case 'reviewer':
    case 'self_reviewer':
      return codeReviewPacket(run, call, materials);
    case 'router':
      return routerPacket(run);
    case 'explorer':
      return explorerPacket(run, call);
    case 'analyst':
      return analystPacket(run, call);
    case 'ideator':
      return ideatorPacket(run);
    case 'planner':
      return plannerPacket(run, call);
    case 'plan_reviewer':
      return planReviewPacket(run, call);
  }
}

function refusalSection(run: Run, call: Call): Section {
  const fault = run.calls[call.key]?.faults.at(-1);
  const parts =
    fault?.kind === 'invalid'
      ? [
          'Your last reply to this request could not be used, for the reason below. Give the whole reply again with that put right.',
          quote(shorten(fault.message, REFUSAL_CHARS)),
        ]
      : [];
  return section('Answer again', parts);
}
