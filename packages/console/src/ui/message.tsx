import { paths } from '../app/paths.ts';
import { Link } from './link.tsx';

/** The pages that show what these commands print. */
const PAGES = new Map<string, [title: string, path: string]>([
  ['mastic tables', ['Catalog', paths.catalog]],
  ['mastic held', ['Held files', paths.home]],
  ['mastic runs', ['Runs', paths.runs]],
  ['mastic quality history', ['Quality', paths.quality]],
  ['mastic registry list', ['Schema registry', paths.registry]],
]);

/** Words of core's, which were written for a terminal. Other backticks may be the user's own, and stay. */
export const Message = ({ text }: { text: string }) => (
  <span className="prose">
    {text.split(/`(mastic [^`]+)`/).map((part, n) => (n % 2 === 1 ? <Command key={n} command={part} /> : part))}
  </span>
);

function Command({ command }: { command: string }) {
  const result = /^mastic quality show ([\w-]+)$/.exec(command)?.[1];
  if (result) return <Link to={paths.qualityResult(result)}>The result</Link>;
  const page = PAGES.get(command);
  return page ? <Link to={page[1]}>{page[0]}</Link> : <code>{command}</code>;
}
