import { oneLine } from '../core/base/text';
import { type Failure, failure } from './agent';
import { parseJson } from './lines';

const CLOSING_FENCE = /\n```\s*$/;

/**
 * The JSON object with which a model's last message ends, bare or in a code fence. One that is followed by prose is
 * only being talked about, and does not count.
 */
export function replyIn(message: string): { reply: unknown } | Failure {
  const text = message.replace(CLOSING_FENCE, '').trim();
  // An object that begins inside a broken one, after a bracket or a comma, is no reply either.
  for (const { index } of text.endsWith('}') ? text.matchAll(/^(?=\{)(?<![[,]\s*)/gm) : []) {
    const reply = parseJson(text.slice(index));
    if (reply !== undefined) return { reply };
  }
  const found = text === '' ? 'there was none' : `it was: ${oneLine(text)}`;
  return failure('invalid', `The last message must be one JSON object that fits the schema, but ${found}`);
}
