import { inert } from '../../core/base/text';

const HEAD_BYTES = 1024 * 1024;
const TAIL_BYTES = 1024 * 1024;

interface Capture {
  write(chunk: Buffer): void;
  /** What was kept, as plain text. `cut` says that the middle is missing. */
  read(): { text: string; cut: boolean };
}

/** Keeps both ends of a stream. Chunks are copied and never held, so memory stays flat however much arrives. */
export function openCapture(): Capture {
  let kept = Buffer.alloc(0);
  let total = 0;
  const position = (): number => (total < HEAD_BYTES ? total : HEAD_BYTES + ((total - HEAD_BYTES) % TAIL_BYTES));

  return {
    write(chunk) {
      // Pages that are never written to cost nothing.
      if (total === 0) kept = Buffer.allocUnsafeSlow(HEAD_BYTES + TAIL_BYTES);
      for (let from = 0; from < chunk.length;) {
        const copied = chunk.copy(kept, position(), from);
        from += copied;
        total += copied;
      }
    },
    read() {
      if (total <= kept.length) return { text: plain(kept.toString('utf8', 0, total)), cut: false };
      const head = kept.toString('utf8', 0, HEAD_BYTES);
      const tail = kept.toString('utf8', position()) + kept.toString('utf8', HEAD_BYTES, position());
      // Half a line would differ from one run to the next.
      return { text: plain(head.slice(0, head.lastIndexOf('\n') + 1) + tail.slice(tail.indexOf('\n') + 1)), cut: true };
    },
  };
}

/** A progress bar redraws its line with carriage returns. */
function plain(text: string): string {
  return inert(text.replace(/\r\n?/g, '\n'));
}
