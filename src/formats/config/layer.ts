import type { Problem } from '../../core/base/errors';
import { judgeChecks } from '../../core/contract/check-rules';
import { type Fault, isRecord, type Refuse } from '../../core/contract/faults';
import { referenceToAgent } from '../../core/contract/ids';
import { judgePath } from '../../core/contract/paths';
import { type Reading, readShape, type Salvaged, type Written } from '../../core/contract/shape';
import { readSource } from '../data/source';
import { type Agents, judgeAgents } from './agents';
import { CONFIG_SCHEMA, type ConfigLayer } from './schema';

export interface LayerContext {
  /** Anyone who can commit can write a repository's file, so it may not choose the programs that act as the person. */
  inRepository: boolean;
  /** What the layer's paths are relative to, from the top of the repository. */
  folder: string;
  /** Those that the layers below define. Null where they are not known, and a role may name any. */
  agents: Agents | null;
}

const PERSONAL_KEYS = ['agents', 'notify'];
const GUESSABLE =
  'could be guessed, and whoever can read it can answer for you. Set token_env, or use 24 or more random characters, as from: openssl rand -hex 16';

export function parseLayer(text: string, context: LayerContext): { layer: ConfigLayer | null; problems: Problem[] } {
  const source = readSource(text);
  if (!source.readable) return { layer: null, problems: source.problemsWith([]) };
  const { value, faults } = readLayer(source.value ?? {}, context, source.written);
  const problems = source.problemsWith(faults);
  return { layer: problems.length === 0 ? value : null, problems };
}

export function readLayer(raw: unknown, context: LayerContext, written?: Written): Reading<ConfigLayer> {
  const judge = (layer: Salvaged<ConfigLayer>, refuse: Refuse): void => judgeLayer(layer, context, refuse);
  if (!context.inRepository || !isRecord(raw)) return readShape(CONFIG_SCHEMA, raw, judge, written);

  const personal = PERSONAL_KEYS.filter((key) => (raw[key] ?? null) !== null).map(refusePersonal);
  const reading = readShape(CONFIG_SCHEMA, { ...raw, agents: null, notify: null }, judge, written);
  return personal.length === 0 ? reading : { value: null, faults: [...personal, ...reading.faults] };
}

function refusePersonal(key: string): Fault {
  const remedy = 'Move it to your own configuration, ~/.config/belay/config.yaml.';
  return {
    path: [key],
    message: `${key} cannot be set by a repository, since it names programs to run or servers to trust. ${remedy}`,
  };
}

function judgeLayer(layer: Salvaged<ConfigLayer>, { folder, agents }: LayerContext, refuse: Refuse): void {
  judgeAgents(layer.agents ?? {}, agents ?? {}, refuse);
  const agent = referenceToAgent(agents ? Object.keys({ ...agents, ...layer.agents }) : undefined, refuse);
  for (const [role, name] of Object.entries(layer.roles ?? {})) agent(name, ['roles', role]);
  agent(layer.review?.fallback, ['review', 'fallback']);
  for (const side of ['worker', 'reviewer'] as const)
    layer.fallbacks?.[side]?.forEach((name, index) => agent(name, ['fallbacks', side, index]));
  layer.escalation?.forEach((name, index) => agent(name, ['escalation', index]));
  const ntfy = layer.notify?.ntfy;
  if (ntfy?.topic !== undefined && !('token_env' in ntfy) && isGuessable(ntfy.topic))
    refuse(['notify', 'ntfy', 'topic'], GUESSABLE);
  judgeChecks(layer.checks ?? [], folder, refuse);
  layer.guard?.forEach((glob, index) => judgePath(glob, ['guard', index], folder, refuse));
}

function isGuessable(topic: string): boolean {
  return topic.length < 24 || new Set(topic).size < 8;
}
