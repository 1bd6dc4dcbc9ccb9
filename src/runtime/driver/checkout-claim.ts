// One run at a time may work in a checkout. A run claims it only while steps are under way there.
import { UserError } from '../../core/base/errors';
import { placeOfWork } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import type { Host } from '../../system/host';
import { acquire, type Lock } from '../store/lock';

export interface CheckoutClaim {
  /** Takes or releases the claim as the run needs. Returns why it cannot have it, or null. */
  follow(run: Run): Promise<string | null>;
  release(): Promise<void>;
}

const subjectOf = (root: string): string => `checkout ${root}`;

function needsCheckout(run: Run): boolean {
  if (!run.contract || run.steps.length === 0) return false;
  return (
    run.home === 'checkout' || run.steps.some(({ work }) => work.kind !== 'observe' && placeOfWork(work) === 'checkout')
  );
}

export function checkoutClaim(host: Host): CheckoutClaim {
  let lock: Lock | undefined;
  const release = async (): Promise<void> => {
    await lock?.release();
    lock = undefined;
  };
  return {
    release,
    async follow(run) {
      if (!needsCheckout(run)) return release().then(() => null);
      const holder = { name: `Run ${run.setup.id}, driven by ${driverName(host)},`, drives: true };
      const taken = lock ?? (await acquire(subjectOf(run.setup.site.root), holder));
      if ('release' in taken) {
        lock = taken;
        return null;
      }
      taken.close();
      return `${taken.holder.name} is working in this checkout. Wait for it, or pause it.`;
    },
  };
}

export function driverName(host: Host): string {
  return `${host.name} (process ${process.pid})`;
}

/** Keeps runs out of a checkout while `use` changes its files, and refuses if one is working there. */
export async function whileClaimed<T>(host: Host, root: string, use: () => Promise<T>): Promise<T> {
  const taken = await acquire(subjectOf(root), { name: driverName(host), drives: false });
  if ('release' in taken) return use().finally(() => taken.release());
  taken.close();
  throw new UserError(`${taken.holder.name} is working in this checkout. Wait for it or pause it, then try again.`);
}
