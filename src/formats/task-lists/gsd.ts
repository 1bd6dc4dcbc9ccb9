// A GSD PLAN.md. Its tags look like XML, but hold code and prose with no escapes, so they are matched by name.
import { required } from '../../core/base/errors';
import { lineFinder } from '../data/source';
import { blank, fencesOf } from '../data/wrapping';
import { countBoxes } from './lines';
import { frontMatterOf, idsIn, paragraphsOf } from './records';
import { countDone, idsFor, type ListedTask, type TaskList } from './task-list';

const CRITERIA_TAGS = ['verification', 'success_criteria'];
/** They tell GSD's own executor how to go about it. */
const EXECUTOR_TAGS = ['execution_context', 'output'];
const ASK = 'This step is for the person. Ask them with a question, and do not decide or do it in their place.';

interface Element {
  name: string;
  attributes: string;
  content: string;
  /** The offset at which its name ends. */
  at: number;
  /** The offset after its closing tag. */
  end: number;
}

/** Null when the text has no `<task>` but in examples. */
export function readGsdPlan(text: string): TaskList | null {
  if (!/<task|<objective>/.test(text)) return null;
  let unfenced = '';
  for (const { open, close } of fencesOf(text))
    unfenced += text.slice(unfenced.length, open) + blank(text.slice(open, close));
  unfenced += text.slice(unfenced.length);
  const plan = planIn(text, unfenced);
  // A Markdown example inside a task leaves its fences unpaired, and one of them then hides the closing tags.
  return plan?.problems.length ? planIn(text, text) : plan;
}

function planIn(text: string, visible: string): TaskList | null {
  const openingsOf = (name: string): number[] =>
    [...visible.matchAll(new RegExp(`^[ \\t]*<${name}(?=[\\s>])`, 'gm'))].map((match) => match.index + match[0].length);
  // A test-driven plan has a feature in place of its tasks.
  const tag = openingsOf('task').length > 0 ? 'task' : 'feature';
  const openings = openingsOf(tag);
  if (openings.length === 0) return null;

  const lineOf = lineFinder(text);
  const top = elementsIn(text, visible, 0, text.length).flatMap((element) => {
    const start = element.at + element.attributes.length + 1;
    return element.name === 'tasks' ? elementsIn(text, visible, start, start + element.content.length) : element;
  });
  const steps = top.filter(({ name }) => name === tag);
  const closed = new Set(steps.map(({ at }) => at));
  const unclosed = openings.find((at) => !closed.has(at));
  const isInspection = ({ attributes }: Element): boolean => attributes.includes('human-verify');
  const work = steps.filter((step) => !isInspection(step));
  const ids = idsFor(work.map((step) => /^Task (\d+)/i.exec(textOf(step))?.[0].replace(/^Task /i, 'T') ?? null));
  const tasks = work.map((step, index): ListedTask => ({
    id: required(ids[index], 'an id for each task'),
    line: lineOf(step.at),
    deliverable: step.attributes.includes('checkpoint:') ? `${textOf(step)}\n\n${ASK}` : textOf(step),
    done: /\bstatus="(?:done|completed?)"/.test(step.attributes),
    after: [],
    group: null,
    ticks: [
      {
        start: step.at,
        end: step.at + step.attributes.length,
        text: `${step.attributes.replace(/\s+status="[^"]*"/, '')} status="done"`,
      },
    ],
  }));

  const named = (...names: string[]): Element[] => top.filter(({ name }) => names.includes(name));
  const { must_haves = null, files_modified = null, depends_on } = frontMatterOf(text, /./)?.fields ?? {};
  const others = top.filter(({ name }) => ![tag, 'objective', ...CRITERIA_TAGS, ...EXECUTOR_TAGS].includes(name));
  const boxes = countBoxes(visible);
  const message = `This <${tag}> is never closed, or is inside another tag. Close it with </${tag}>.`;
  return {
    objective: named('objective')[0]?.content.trim() ?? 'Complete the plan',
    notes: [...paragraphsOf({ must_haves, files_modified }, []), ...others.map(paragraphOf)],
    tasks,
    criteria: [
      ...named(...CRITERIA_TAGS).flatMap(({ content }) =>
        pointsIn(content).map((point) => ({ text: point, human: false })),
      ),
      ...steps.filter(isInspection).map((step) => ({ text: textOf(step), human: true })),
    ],
    leftOut: [
      ...idsIn(depends_on).map((plan) => `needed first, and in another file: plan ${plan}`),
      ...named(...EXECUTOR_TAGS).map(({ name }) => `for GSD itself: <${name}>`),
    ],
    items: boxes.total > 0 ? boxes : countDone(tasks),
    problems: unclosed === undefined ? [] : [{ message, line: lineOf(unclosed) }],
  };
}

/** The outermost elements between two offsets. `visible` is the text with what holds no tags blanked. */
function elementsIn(text: string, visible: string, start: number, end: number): Element[] {
  const elements: Element[] = [];
  const opening = /<(?<=(?:^[ \t]*|>\s*)<)([a-z][\w-]*)((?:\s[^<>]*)?)>/gm;
  const scope = visible.slice(0, end);
  const neverClosed = new Set<string>();
  opening.lastIndex = start;
  for (let match; (match = opening.exec(scope));) {
    const [, name = '', attributes = ''] = match;
    const close = neverClosed.has(name) ? -1 : scope.indexOf(`</${name}>`, opening.lastIndex);
    if (close < 0) neverClosed.add(name);
    else {
      elements.push({
        name,
        attributes,
        content: text.slice(opening.lastIndex, close),
        at: match.index + 1 + name.length,
        end: close + `</${name}>`.length,
      });
      opening.lastIndex = close;
    }
  }
  return elements;
}

function paragraphOf({ name, content }: Element): string {
  const text = content.trim();
  return `${name.charAt(0).toUpperCase()}${name.slice(1).replace(/[-_]/g, ' ')}:${text.includes('\n') ? '\n' : ' '}${text}`;
}

/** Its name, and then each of its parts. */
function textOf({ content }: Element): string {
  const parts = elementsIn(content, content, 0, content.length);
  const title = parts.find(({ name }) => name === 'name');
  const gaps = [0, ...parts.map(({ end }) => end)].map((from, index) => {
    const next = parts[index];
    return content.slice(from, next && next.at - next.name.length - 1).trim();
  });
  const paragraphs = [title?.content.trim(), ...parts.filter((part) => part !== title).map(paragraphOf), ...gaps];
  return paragraphs.filter(Boolean).join('\n\n') || 'An empty task';
}

/** The open items of its list, or all of it where it has no list. */
function pointsIn(content: string): string[] {
  const [intro = '', ...items] = content.split(/^ ?(?:[-*+]|\d+\.) +/m);
  const points = items.length === 0 ? [intro] : items.filter((item) => !/^\[[xX]\]/.test(item));
  return points.map((point) => point.replace(/^\[.?\]/, '').trim()).filter(Boolean);
}
