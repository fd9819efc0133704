import { parseRuleset } from '#core/quality/dqdl/parse-ruleset.ts';
import { DqdlError, Tokens } from '#core/quality/dqdl/tokens.ts';
import { printRules } from '#core/quality/propose-rules.ts';

/** The first fault in DQDL text, if it has one. */
export function problemIn(text: string) {
  try {
    parseRuleset(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof DqdlError)) throw error;
    const { line, column, problem, offset } = error;
    return { line, column, offset, message: problem };
  }
}

/** Puts the rules that the text lacks at the end of its list, and leaves its comments and layout. */
export function withRulesAdded(text: string, wanted: string[]): string {
  const tokens = new Tokens(text);
  if (tokens.peek().kind === 'end') return `${text.trimEnd()}\n${printRules(wanted)}`.trimStart();
  // The parser refuses a list with no rules.
  const isBare = ['Rules', '=', '[', ']', ''].every((word, n) => tokens.peek(n).text === word);
  const present = new Set(isBare ? [] : parseRuleset(text).rules.map((rule) => rule.text));
  const added = wanted.filter((rule) => !present.has(rule));
  if (added.length === 0) return text;

  while (!['Rules', 'Analyzers'].includes(tokens.peek().text)) tokens.next();
  const section = tokens.next();
  if (section.text === 'Analyzers')
    return text.slice(0, section.offset) + printRules(added) + text.slice(section.offset);
  const { last, close } = endOfList(tokens);
  const end = last.offset + last.text.length;
  const comma = [',', '['].includes(last.text) ? '' : ',';
  const comments = text.slice(end, close.offset).trimEnd();
  return `${text.slice(0, end)}${comma}${comments}\n  ${added.join(',\n  ')}\n${text.slice(close.offset)}`;
}

/** The bracket that closes `= [ … ]`, and the token before it. */
function endOfList(tokens: Tokens) {
  tokens.expect('=');
  let last = tokens.next();
  for (let depth = 0; depth > 0 || tokens.peek().text !== ']'; ) {
    last = tokens.next();
    if (last.text === '[') depth++;
    if (last.text === ']') depth--;
  }
  return { last, close: tokens.peek() };
}
