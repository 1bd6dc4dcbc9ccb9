// A run's usage in words. What no agent reported is unknown, and a total that lacks some calls says so.
import { duration } from '../../core/base/text';
import type { LimitName } from '../../core/contract/contract';
import type { Meter, Totals } from '../../core/views/summary';
import type { PanelMeter, PanelUsage } from './messages';

// Options, and not formatters: the first formatter is slow to make, and this module is loaded at activation.
const STYLES: Partial<Record<LimitName, Intl.NumberFormatOptions>> = {
  max_cost: { style: 'currency', currency: 'USD' },
  max_tokens: { notation: 'compact', maximumFractionDigits: 1 },
};

function figure(limit: LimitName, value: number): string {
  return value.toLocaleString('en-US', STYLES[limit] ?? { maximumFractionDigits: 1 });
}

function used(limit: LimitName, value: number | null, partial: boolean): string {
  return value === null ? 'unknown' : `${partial ? 'at least ' : ''}${figure(limit, value)}`;
}

export function meterOf({ limit, label, used: value, max, partial }: Meter): PanelMeter {
  return {
    name: limit,
    label: label.replace(' (USD)', ''),
    text: `${used(limit, value, partial)}${value === null ? ', limit' : ' of'} ${figure(limit, max)}`,
    share: value === null ? null : value / max,
  };
}

export function usageRowOf(totals: Totals & { title: string }): PanelUsage {
  const tokens = used('max_tokens', totals.tokens, totals.tokensPartial);
  const cost = used('max_cost', totals.costUsd, totals.costPartial);
  return { name: totals.title, time: duration(totals.activeMs), tokens, cost };
}
