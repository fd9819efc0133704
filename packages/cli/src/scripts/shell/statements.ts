import { compile } from './scope.ts';

const SQL_START =
  /^\(*\s*(select|with|from|values|describe|summarize|pivot|unpivot|insert|update|create|drop|copy)(\s+(?!=)|\*|$)/i;

export type Statement = { kind: 'sql' | 'javascript' | 'help'; text: string };

/** Gathers lines until they make a statement. */
export class Statements {
  #lines: string[] = [];
  #previous = '';

  get isPending(): boolean {
    return this.#lines.length > 0;
  }

  discard(): void {
    this.#lines = [];
  }

  /** With no line, the input has ended. Throws for a syntax error, and then starts afresh. */
  async add(line?: string): Promise<Statement | undefined> {
    const trimmed = line?.trim() ?? '';
    if (trimmed === '.help') return { kind: 'help', text: trimmed };
    if (!this.isPending && /^(--\s.*)?$/.test(trimmed)) return undefined;
    // The first line of a chain is a whole statement, and has run by the time its second line is read.
    const continues = !this.isPending && /^\.[a-z]+\s*[(<]/i.test(trimmed);
    const lines = [...(continues ? [this.#previous] : this.#lines), line ?? ''];
    const text = lines.join('\n').trim();
    this.#lines = [];
    const statement = SQL_START.test(text) ? sqlIn(text, line) : await this.#typescriptIn(text, line === undefined);
    if (!statement) this.#lines = lines;
    return statement;
  }

  async #typescriptIn(text: string, isLast: boolean): Promise<Statement | undefined> {
    const javascript = await compile(text, isLast);
    if (javascript === undefined) return undefined;
    if (javascript) this.#previous = text;
    return { kind: 'javascript', text: javascript };
  }
}

/** SQL ends at a semicolon or an empty line, outside quotes and comments. */
function sqlIn(text: string, line: string | undefined): Statement | undefined {
  const bare = text.replace(/'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?\*\//g, ' ').trim();
  const isWhole = line === undefined || (!/['"]|\/\*/.test(bare) && (bare.endsWith(';') || line.trim() === ''));
  return isWhole ? { kind: 'sql', text } : undefined;
}
