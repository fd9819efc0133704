import { parseDocument } from 'yaml';

/** `[a, b]` or `{a: b}`, with every value kept as the text it is. */
export function readFlow(text: string): unknown {
  const document = parseDocument(text, { schema: 'failsafe' });
  return document.errors.length > 0 ? undefined : document.toJS();
}
