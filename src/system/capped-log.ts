import { appendFileSync, closeSync, mkdirSync, openSync } from 'node:fs';
import path from 'node:path';

const HEAD_BYTES = 4 * 1024 * 1024;
const TAIL_BYTES = 1024 * 1024;

export interface CappedLog {
  write(chunk: Buffer | string): void;
  /** Appends the tail. What is written afterwards is dropped. */
  close(): void;
}

/** Writes output to `file`. Past the cap only the tail is held, in a ring, so memory stays flat. */
export function openCappedLog(file: string, headBytes = HEAD_BYTES, tailBytes = TAIL_BYTES): CappedLog {
  mkdirSync(path.dirname(file), { recursive: true });
  let fd = unlessItFails(() => openSync(file, 'w', 0o600));
  const whileOpen = (use: (open: number) => void): void => unlessItFails(() => (fd === undefined ? fd : use(fd)));
  const append = (data: Buffer | string): void => whileOpen((open) => appendFileSync(open, data));
  let headRoom = headBytes;
  let ring: Buffer | undefined;
  let overflow = 0;

  return {
    write(chunk) {
      let bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      const head = bytes.subarray(0, headRoom);
      if (head.length > 0) append(head);
      headRoom -= head.length;
      bytes = bytes.subarray(head.length);
      while (bytes.length > 0) {
        const copied = bytes.copy((ring ??= Buffer.alloc(tailBytes)), overflow % tailBytes);
        overflow += copied;
        bytes = bytes.subarray(copied);
      }
    },
    close() {
      if (ring && overflow > tailBytes) {
        append(`\n[Belay left out ${overflow - tailBytes} bytes here]\n`);
        append(ring.subarray(overflow % tailBytes));
        append(ring.subarray(0, overflow % tailBytes));
      } else if (ring) {
        append(ring.subarray(0, overflow));
      }
      whileOpen(closeSync);
      fd = undefined;
    },
  };
}

/** A log is never evidence, so losing one to a full disk must not fail its step. The journal reports that disk. */
function unlessItFails<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
