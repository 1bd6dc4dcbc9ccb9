// What is shown before a run starts: who works, what proves it, and where it stops.
import { grouped, oneLine, plural } from '../../core/base/text';
import { limitsFor } from '../../core/model/limits';
import { listingOf } from '../../core/model/listing';
import type { Setup } from '../../core/model/setup';
import { termsOf } from '../../core/views/terms';
import { atMost, fields, type Line, table, toned } from './lines';

export function openingLines(setup: Setup): Line[] {
  const { agents } = termsOf(setup);
  const lines = fields({
    Goal: [toned('strong', oneLine(setup.goal, 100))],
    Run: [[setup.id, toned('quiet', `  ${mannerOf(setup)}`)]],
    ...listingFields(setup),
    Agents: agents === null ? [] : [agents],
    Note: cautionLines(setup),
    ...commandFields(setup),
    Rope: [ropeOf(setup.settings.rope)],
    Limits: limitsOf(setup),
  });
  return [...lines, ''];
}

/** For a run that will start when the person has gone: how its list was read, and who is billed. */
export function readingLines(setup: Setup): Line[] {
  return fields({ ...listingFields(setup), Agents: cautionLines(setup) });
}

function cautionLines({ cautions = [] }: Setup): Line[] {
  return cautions.map((text) => toned('attention', text));
}

function mannerOf({ preset, planOnly, autopilot, demo, settings: { isolation, workers } }: Setup): string {
  const traits = [planOnly && 'plan only', autopilot && 'end to end', isolation, workers && plural(workers, 'worker')];
  return [preset, ...traits, demo && 'scripted demo'].filter(Boolean).join(', ');
}

/** `belay validate` shows a long list whole. */
function listingFields({ contract, listing }: Setup): Record<string, Line[]> {
  const entries = Object.entries(listingOf(contract, listing));
  return Object.fromEntries(entries.map(([label, lines]) => [label, atMost(label === 'Tasks' ? 25 : 10, lines)]));
}

const ORIGINS = { project: "the project's own", extra: 'detected; held to no new failure if it already fails' };

/** What will be run, by label. */
export function commandFields(setup: Setup): Record<string, Line[]> {
  const { checks, prepare } = termsOf(setup);
  const rows = checks.map(({ id, text, origin }) => [
    id,
    [oneLine(text, 300), ...(origin === 'yours' ? [] : [toned('quiet', `  (${ORIGINS[origin]})`)])],
  ]);
  const none = setup.contract ? 'none, so no command will check the result' : 'none yet; the plan may propose some';
  return {
    Prepare: prepare.map((command) => [oneLine(command, 300), toned('quiet', '  (before the checks)')]),
    Checks: rows.length > 0 ? atMost(10, table(rows)) : [toned('attention', none)],
  };
}

function ropeOf(rope: number): string {
  if (rope === 0) return '0: asks about every finding and choice, and after every round';
  if (rope === 5) return '5: asks only where it must';
  return `${rope}: asks about findings and choices of salience ${rope === 4 ? '5' : `${rope + 1} or more`}`;
}

function limitsOf(setup: Setup): Line[] {
  const limits = limitsFor(setup, setup.policy, setup.contract);
  const counts = [
    plural(limits.max_iterations, 'iteration'),
    plural(limits.max_reviews, 'review'),
    plural(limits.max_stalls, 'stall'),
    plural(limits.max_recoveries, 'recovery', 'recoveries'),
  ];
  const budget = [
    plural(limits.max_minutes, 'minute'),
    `${limits.max_cost} USD`,
    `${grouped(limits.max_tokens)} tokens`,
    `${limits.max_wait_minutes} minutes a quota wait`,
  ];
  const provisional = setup.contract ? [] : [toned('quiet', 'the defaults grow with the number of tasks in the plan')];
  return [counts.join(', '), budget.join(', '), ...provisional];
}
