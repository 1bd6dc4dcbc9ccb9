import type { Summary } from '../../core/views/summary';
import { markdownOf } from './markdown';
import { recordOf, type Surroundings } from './record';
import { sarifOf } from './sarif';

export function renderReport(run: Summary, format: 'md' | 'json' | 'sarif', surroundings: Surroundings): string {
  const report = recordOf(run, surroundings);
  switch (format) {
    case 'md':
      return markdownOf(report, run);
    case 'json':
      return asJson(report);
    case 'sarif':
      return asJson(sarifOf(report));
  }
}

function asJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
