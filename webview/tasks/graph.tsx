import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { counted, Icon, type Look } from '../parts/basics';
import type { GraphNode } from './blocks';
import { type Box, drawGraph } from './layout';
import { shortIds } from './short-ids';

export interface GraphTask extends GraphNode {
  title: string;
  look: Look | null;
}

interface GraphProps {
  tasks: GraphTask[];
  /** The task whose arrows stand out. */
  pointed: string | null;
  onPoint: (id: string | null) => void;
  onChoose: (id: string) => void;
}

const CHAR_WIDTH = 7.5;
const MARGIN = 32;

/** The shape of the work at a glance. The list beside it has the same facts in words, and takes the keyboard. */
export function TaskGraph({ tasks, pointed, onPoint, onChoose }: GraphProps): JSX.Element {
  const [ref, width] = useWidth();
  const names = shortIds(tasks.map(({ id }) => id));
  const idChars = Math.max(...names.map(({ length }) => length));
  const chipWidth = Math.min(
    Math.ceil(idChars * CHAR_WIDTH) + (tasks.some(({ look }) => look) ? 28 : 14),
    width - MARGIN,
  );
  const shape = JSON.stringify(tasks.map(({ id, after }) => [id, after]));
  const drawing = useMemo(() => (width > 0 ? drawGraph(tasks, width, chipWidth) : null), [shape, width, chipWidth]);
  const label = `Graph of ${counted(tasks.length, 'task')}. The list that follows says what each one waits for.`;

  return (
    <div class="graph" ref={ref} role="img" aria-label={label}>
      {drawing && (
        <div class="drawing">
          <svg width={drawing.width} height={drawing.height}>
            <marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="5" markerHeight="6" refY="3" orient="auto">
              <path d="M0,0 L5,3 L0,6 z" />
            </marker>
            {drawing.frames.map((frame) => (
              <rect {...frame} rx="6">
                <title>These tasks do not wait for each other.</title>
              </rect>
            ))}
            {drawing.arrows.map(({ tasks, path }) => (
              <path key={path} d={path} class={tasks.some((id) => id === pointed) ? 'arrow lit' : 'arrow'} />
            ))}
          </svg>
          {tasks.map(({ id, title, look }, index) => (
            <div
              key={id}
              class={`node ${look?.tone ?? ''} ${drawing.titled ? 'titled' : ''} ${id === pointed ? 'lit' : ''}`}
              style={styleOf(drawing.boxes.get(id))}
              title={`${id}: ${title}`}
              onPointerEnter={() => onPoint(id)}
              onPointerLeave={() => onPoint(null)}
              onClick={() => onChoose(id)}
            >
              {look && <Icon icon={look.icon} tone={look.tone} />}
              <span>
                <b>{drawing.titled ? id : names[index]}</b> {drawing.titled && title}
              </span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

function styleOf(box: Box | undefined): Record<string, string> | undefined {
  return box && { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` };
}

/** In steps, so that dragging the panel's edge does not lay the graph out for every pixel. */
function useWidth(): [{ current: HTMLDivElement | null }, number] {
  const ref = useRef<HTMLDivElement | null>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = (): void => setWidth(Math.floor(element.clientWidth / 8) * 8);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}
