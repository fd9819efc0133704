import { LIMITS } from '../limits.ts';
import { HeldError, type RawField, type RawType } from '../reader.ts';
import { tooWide } from '../records/holds.ts';
import type { Element } from './row-walk.ts';

/** Stands for an element's own text among its children. No element can have this name. */
const OWN_TEXT = '#text';
const OWN_TEXT_FIELD = 'value';

/** What all the elements at one place in the rows have been so far. */
interface Shape {
  index: number;
  repeats: boolean;
  hasText: boolean;
  fields: Map<string, Shape>;
  /** The last parent in which it was seen. */
  visit: number;
}

const newShape = (index: number): Shape => ({ index, repeats: false, hasText: false, fields: new Map(), visit: 0 });

/** Learns the columns of rows, and spells each row for a record file. */
export class RowShape {
  /** Set when a value has become a list or a struct, so that earlier rows were spelled in a shape that no longer holds. */
  outgrown = false;
  private readonly root = newShape(0);
  private visits = 0;
  private fields = 0;
  private rows = 0;

  learn(row: Element): void {
    this.learnElement(row, this.root);
    // A row is a struct even when it is text alone.
    if (this.root.hasText) this.fieldOf(this.root, OWN_TEXT);
    if (this.rows++ === 0) this.outgrown = false;
  }

  spell(row: Element): string {
    return spellStruct(row, this.root);
  }

  columns(): RawField[] {
    return rawFields(this.root);
  }

  private learnElement({ text, children = [] }: Element, shape: Shape): void {
    const visit = ++this.visits;
    if (children.length > 0 && shape.fields.size === 0 && shape.hasText) this.outgrown = true;
    shape.hasText ||= text !== null;
    for (const child of children) {
      const field = this.fieldOf(shape, child.name);
      if (field.visit === visit && !field.repeats) this.outgrown = field.repeats = true;
      field.visit = visit;
      this.learnElement(child, field);
    }
    if (shape.hasText && shape.fields.size > 0) this.fieldOf(shape, OWN_TEXT);
  }

  private fieldOf(parent: Shape, name: string): Shape {
    let field = parent.fields.get(name);
    if (field) return field;
    // Only leaves count towards the limit, which is applied exactly at the end. This bounds memory until then.
    if (parent.fields.size > 0 && ++this.fields > LIMITS.columns) throw new HeldError(tooWide());
    field = newShape(parent.fields.size);
    parent.fields.set(name, field);
    return field;
  }
}

function spellValue(element: Element, shape: Shape): string {
  if (shape.fields.size === 0) return JSON.stringify(element.text);
  return element.text === null && !element.children ? 'null' : spellStruct(element, shape);
}

function spellStruct({ text, children = [] }: Element, shape: Shape): string {
  const values = new Map<Shape, string>();
  for (const child of text === null ? children : [...children, { name: OWN_TEXT, text, children: undefined }]) {
    const field = shape.fields.get(child.name) as Shape;
    const earlier = values.get(field);
    values.set(field, earlier === undefined ? spellValue(child, field) : `${earlier},${spellValue(child, field)}`);
  }
  const members = Array.from(values, ([{ index, repeats }, json]) => `"c${index}":${repeats ? `[${json}]` : json}`);
  return `{${members.join()}}`;
}

function rawFields(shape: Shape): RawField[] {
  return Array.from(shape.fields, ([name, field]) => {
    const one: RawType = field.fields.size > 0 ? { kind: 'struct', fields: rawFields(field) } : { kind: 'text' };
    return {
      written: name === OWN_TEXT ? OWN_TEXT_FIELD : name,
      type: field.repeats ? { kind: 'array', item: one } : one,
    };
  });
}
