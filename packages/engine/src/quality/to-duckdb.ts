import { ident, literal } from '../sql.ts';

const QUOTED_OR_PRIMARY = /'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.)*"|`(?:[^`]|``)*`|--.*|\bprimary\b/gi;

/** DQDL's SQL is Spark's, in which both kinds of quotes make a string, backticks make a name, and `primary` is free. */
export async function toDuckDb(text: string, _kind: 'expression' | 'query'): Promise<string> {
  return text.replace(QUOTED_OR_PRIMARY, (part) => {
    const content = part.slice(1, -1);
    if (part.startsWith('--')) return '';
    if (part.startsWith('`')) return ident(content.replaceAll('``', '`'));
    return /^['"]/.test(part) ? literal(content.replace(/\\(['"\\])|'(')/g, '$1$2')) : '"primary"';
  });
}
