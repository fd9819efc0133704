import { LIMITS } from '../limits.ts';
import { type Content, HeldError } from '../reader.ts';
import { tooDeep } from '../records/holds.ts';
import { dataAttributes, localName } from './names.ts';
import { type Attributes, parseXml, type XmlHandler } from './parse-xml.ts';
import type { RowTag } from './row-walk.ts';

const CENSUS_CHARACTERS = 256 * 1024;
const CANDIDATES_NAMED = 5;

/** The elements of one name under one kind of parent. */
interface Kind {
  name: string;
  count: number;
  /** Whether it has attributes or children, as a row would. */
  structured: boolean;
  children: Map<string, Kind>;
}

const newKind = (name: string): Kind => ({ name, count: 0, structured: false, children: new Map() });

/** Counts the elements at the start of a file. */
class Census implements XmlHandler {
  readonly inRecord = false;
  readonly document = newKind('');
  private readonly path: Kind[] = [];

  open(tag: string, attributes: Attributes, line: number): void {
    if (this.path.length > 2 * LIMITS.nesting) throw new HeldError(tooDeep(line));
    const parent = this.path.at(-1) ?? this.document;
    const name = localName(tag);
    const kind = parent.children.get(name) ?? newKind(name);
    parent.children.set(name, kind);
    parent.structured = true;
    kind.structured ||= dataAttributes(attributes).length > 0;
    kind.count++;
    this.path.push(kind);
  }

  text(): void {}

  close(): void {
    this.path.pop();
  }

  hasEnough(position: number): boolean {
    return position > CENSUS_CHARACTERS;
  }
}

async function takeCensus(content: Content): Promise<Kind> {
  const census = new Census();
  await parseXml(content.utf8(), census);
  return census.document;
}

/** Gives undefined unless the root plainly holds rows and nothing else. */
export async function findRowTag(content: Content): Promise<RowTag | undefined> {
  const document = await takeCensus(content);
  const root = onlyChild(document);
  if (!root) return document.children.size === 0 ? { name: '', depth: 0 } : undefined;
  if (root.count > 1) return { name: root.name, depth: 0 };
  if (root.children.size === 0) return { name: '', depth: 1 };
  const row = onlyChild(root);
  if (!row) return undefined;
  // One element alone may be a row, or another wrapper around the rows.
  const isRow = row.count > 1 || root.name.toLowerCase().includes(row.name.toLowerCase()) || repeated(row).length === 0;
  return isRow ? { name: row.name, depth: 1 } : undefined;
}

/** Asks for `rowTag`, naming the likeliest elements first. */
export async function rowTagNeeded(content: Content, cause: string): Promise<HeldError> {
  const document = await takeCensus(content);
  const names = [...repeated(document), ...descendants(document).filter((kind) => kind.structured)].map(
    (kind) => kind.name,
  );
  const candidates = [...new Set(names)].slice(0, CANDIDATES_NAMED);
  const [likeliest = [...document.children.keys()].join()] = candidates;
  return new HeldError({
    kind: 'ambiguous',
    cause,
    remedy: `Set rowTag to the element that holds one row, such as ${candidates.join(', ') || likeliest}.`,
    setting: { name: 'rowTag', value: likeliest, others: candidates.slice(1) },
  });
}

const onlyChild = ({ children }: Kind): Kind | undefined =>
  children.size === 1 ? [...children.values()][0] : undefined;

/** Outer ones first. */
const descendants = ({ children }: Kind): Kind[] => [
  ...children.values(),
  ...[...children.values()].flatMap(descendants),
];

const repeated = (kind: Kind): Kind[] => descendants(kind).filter(({ count, structured }) => structured && count > 1);
