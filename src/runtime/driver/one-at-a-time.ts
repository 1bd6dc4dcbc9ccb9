export type JobQueue = <T>(job: () => T | Promise<T>) => Promise<T>;

/** Lets jobs through one at a time, in the order in which they came. */
export function oneAtATime(): JobQueue {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => undefined);
    return result;
  };
}
