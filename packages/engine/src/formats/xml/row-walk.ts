import { LIMITS } from '../limits.ts';
import { HeldError } from '../reader.ts';
import { tooDeep } from '../records/holds.ts';
import { dataAttributes, localName, nameWithin } from './names.ts';
import type { Attributes, XmlHandler } from './parse-xml.ts';

/** An element of a row. Its attributes are children too, named `@name`. */
export interface Element {
  name: string;
  text: string | null;
  children: Element[] | undefined;
}

export interface RowTag {
  name: string;
  /** Given when the tag was found rather than set: every element at this depth must then be a row. */
  depth?: number;
}

/** An element at the rows' depth is not one, so the tag that was found does not describe the file. */
export class NotPlainRows extends Error {}

interface OpenElement {
  tag: string;
  text: string;
  hasCdata: boolean;
  children: Element[] | undefined;
}

const NAMES_KEPT = 10;

/** Builds each row's elements, and notes what lies outside the rows. */
export class RowWalk implements XmlHandler {
  rows = 0;
  /** Some of the elements and attributes outside the rows that have a value. */
  readonly leftOut = new Set<string>();
  private readonly outer: string[] = [];
  private readonly inner: OpenElement[] = [];
  private line = 0;

  constructor(
    private readonly rowTag: RowTag,
    private readonly onRow: (row: Element, line: number) => void,
    readonly hasEnough: (position: number) => boolean,
  ) {}

  get inRecord(): boolean {
    return this.inner.length > 0;
  }

  open(tag: string, attributes: Attributes, line: number): void {
    if (this.inner.length > LIMITS.nesting || this.outer.length > LIMITS.nesting) throw new HeldError(tooDeep(line));
    const names = dataAttributes(attributes);
    if (!this.inRecord && !this.startsRow(tag)) {
      this.outer.push(tag);
      for (const name of names) this.leaveOut(`${tag}/@${name}`);
      return;
    }
    this.line = line;
    const children = names.map((name) => ({ name: `@${name}`, text: attributes[name] ?? '', children: undefined }));
    this.inner.push({ tag, text: '', hasCdata: false, children: children.length > 0 ? children : undefined });
  }

  text(text: string, isCdata: boolean): void {
    const element = this.inner.at(-1);
    if (!element) {
      if (text.trim() !== '') this.leaveOut(this.outer.at(-1) ?? '');
      return;
    }
    if (!isCdata && isLayout(text)) return;
    element.text += text;
    element.hasCdata ||= isCdata;
  }

  close(): void {
    const closed = this.inner.pop();
    if (!closed) {
      this.outer.pop();
      return;
    }
    const parent = this.inner.at(-1);
    const element = {
      name: nameWithin(parent?.tag ?? '', closed.tag),
      text: ownText(closed),
      children: closed.children,
    };
    if (parent) {
      parent.children ??= [];
      parent.children.push(element);
    } else {
      this.onRow(element, this.line);
      this.rows++;
    }
  }

  private startsRow(tag: string): boolean {
    const { name, depth } = this.rowTag;
    const matches = tag === name || localName(tag) === name;
    if (depth === undefined) return matches;
    if (this.outer.length === depth && !matches) throw new NotPlainRows();
    return this.outer.length === depth;
  }

  private leaveOut(name: string): void {
    if (this.leftOut.size < NAMES_KEPT) this.leftOut.add(name);
  }
}

const isLayout = (text: string): boolean => text.includes('\n') && !/[^ \t\n]/.test(text);

/** Space around a value is indentation only if it has a line break. CDATA counts as quoted. */
function ownText({ text, hasCdata, children }: OpenElement): string | null {
  if (hasCdata) return text;
  const trimmed = text.trim();
  if (trimmed === '') return children || text === '' ? null : text;
  const indented = trimmed.length < text.length && /^[ \t]*\n/.test(text);
  const value = indented || (children && text.includes('\n')) ? trimmed : text;
  return value === 'NULL' || value === '\\N' ? null : value;
}
