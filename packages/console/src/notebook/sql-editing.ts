import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
} from '@codemirror/autocomplete';
import { PostgreSQL, sql } from '@codemirror/lang-sql';
import { syntaxTree } from '@codemirror/language';
import { type Extension, keymap, Prec } from '@uiw/react-codemirror';
import { call, type Input, type Output } from '../api/call.ts';
import { queryClient } from '../api/hooks.ts';

type SqlTable = Output<'listSqlTables'>[number];

const FRESH_MS = 15_000;
const NAME_BEING_TYPED = /"?[\p{L}\p{N}_]*$/u;
const QUALIFIER = /([\p{L}\p{N}_]+)"?\.$/u;
const DOTTED_NAME = /[\p{L}\p{N}_.]+/gu;

export const sqlEditing = (run: (sql: string) => unknown): Extension[] => [
  sql({ dialect: PostgreSQL }),
  PostgreSQL.language.data.of({ autocomplete: completeFromCatalog }),
  Prec.highest(
    keymap.of(
      ['Ctrl-Enter', 'Meta-Enter'].map((key) => ({
        key,
        run: (view) => {
          closeCompletion(view);
          run(view.state.doc.toString());
          return true;
        },
      })),
    ),
  ),
];

/** A failure leaves the keywords, and shows in the panel of tables, which shares these answers. */
const cached = <Name extends 'listSqlTables' | 'listSqlColumns'>(name: Name, input: Input<Name>) =>
  queryClient
    .fetchQuery({ queryKey: [name, input], queryFn: () => call(name, input), staleTime: FRESH_MS })
    .catch(() => []);

/** After a database's name, its tables. Otherwise the columns of the tables that the cell names, and all tables. */
async function completeFromCatalog(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const from = context.matchBefore(NAME_BEING_TYPED)?.from ?? pos;
  const qualifier = QUALIFIER.exec(state.sliceDoc(state.doc.lineAt(from).from, from))?.[1]?.toLowerCase();
  if (from === pos && !qualifier && !explicit) return null;
  if (/^(String|Number|\w+Comment)$/.test(syntaxTree(state).resolveInner(pos, -1).name)) return null;

  const tables = await cached('listSqlTables', {});
  const inDatabase = tables.filter(({ database }) => database === qualifier);
  const options =
    inDatabase.length > 0
      ? inDatabase.map(({ sqlName }) => ({ label: sqlName, type: 'class' }))
      : [
          ...(await columnsOf(tablesNamedIn(state.doc.toString(), tables, qualifier))),
          ...(qualifier ? [] : tables.map(({ sql }) => ({ label: sql, type: 'class', detail: 'table', boost: 1 }))),
        ];
  // The editor has closed the quote that was typed, and a completion brings its own.
  const to = state.sliceDoc(from, from + 1) === '"' && state.sliceDoc(pos, pos + 1) === '"' ? pos + 1 : pos;
  return { from, to, options };
}

/** A qualifier that is no table's name is taken for an alias, which may be any of theirs. */
function tablesNamedIn(text: string, tables: SqlTable[], qualifier: string | undefined): SqlTable[] {
  const names = new Set(text.toLowerCase().replaceAll('"', '').match(DOTTED_NAME));
  const named = tables.filter(({ table, sql }) => names.has(table) || names.has(sql.replaceAll('"', '')));
  const qualifying = named.filter(({ name }) => name === qualifier);
  return qualifying.length > 0 ? qualifying : named;
}

async function columnsOf(tables: SqlTable[]): Promise<Completion[]> {
  const columns = await Promise.all(tables.map(({ table }) => cached('listSqlColumns', { table })));
  return columns.flat().map(({ sql, type }) => ({ label: sql, detail: type, type: 'property', boost: 2 }));
}
