const WIDTH = 100;
const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Text that is printed as it is. */
export class Code {
  constructor(readonly text: string) {}
}

/** `after` is the length of what follows on the same line. */
export const printCall = (callee: string, values: unknown[], after = 0): string => {
  const [only] = values;
  const room = WIDTH - callee.length - after;
  if (values.length === 1 && typeof only === 'object') return `${callee}(${printValue(only, '', room)})`;
  const items = values.map((value) => printValue(value, '  ', WIDTH));
  return callee + enclose('(', items, ')', '', room);
};

function printValue(value: unknown, indent: string, room: number): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return printText(value);
  if (typeof value !== 'object' || value === null) return String(value);
  const inner = (item: unknown, used: number) => printValue(item, `${indent}  `, WIDTH - indent.length - used);
  if (Array.isArray(value)) {
    const items = value.map((item) => inner(item, 2));
    return enclose('[', items, ']', indent, room);
  }
  const members = Object.entries(value).map(([key, item]) =>
    item instanceof Code && item.text === key ? key : `${printKey(key)}: ${inner(item, key.length + 4)}`,
  );
  return members.length > 0 ? enclose('{ ', members, ' }', indent, room) : '{}';
}

function enclose(open: string, items: string[], close: string, indent: string, room: number): string {
  const line = open + items.join(', ') + close;
  if (items.length === 0 || (line.length <= room && !line.includes('\n'))) return line;
  return `${open.trim()}\n${items.map((item) => `${indent}  ${item},\n`).join('')}${indent}${close.trim()}`;
}

function printKey(key: string): string {
  // Written plainly, it would set the object's prototype.
  if (key === '__proto__') return `['${key}']`;
  return /^[a-z_]\w*$/i.test(key) ? key : quoted(key, "'");
}

function printText(text: string): string {
  if (text.trim().includes('\n')) return quoted(text, '`');
  return quoted(text, text.includes("'") && !text.includes('"') ? '"' : "'");
}

function quoted(text: string, quote: string): string {
  const isTemplate = quote === '`';
  const escaped = text
    .replace(isTemplate ? /[\\`]|\$(?=\{)/g : new RegExp(`[\\\\${quote}]`, 'g'), '\\$&')
    .replace(UNPRINTABLE, (char) => {
      if (isTemplate && char === '\n') return char;
      return ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
    });
  return quote + escaped + quote;
}
