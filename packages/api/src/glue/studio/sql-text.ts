/** Names and texts as they are written in a node's SQL. The engine parses that SQL before it runs any of it. */

const quoted = (mark: string) => (text: string) => mark + text.replaceAll(mark, mark + mark) + mark;

export const ident = quoted('"');
export const literal = quoted("'");

export const sparkIdent = quoted('`');
export const sparkLiteral = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
