import type { RecordFile } from '../records/record-file.ts';
import { CLOSE_ARRAY, CLOSE_OBJECT, COLON, COMMA, type Cursor, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from './cursor.ts';
import { readMember } from './members.ts';
import type { Member, Shape } from './shape.ts';
import { skipKey, skipScalar, takeNull } from './tokens.ts';

const NULL = Buffer.from('null');
const positionalKeys: Buffer[] = [];

/** Writes the record at the cursor to `out`, each leaf as a string that holds its JSON. `shape` has learnt it. */
export function copyRecord(cursor: Cursor, shape: Shape, out: RecordFile): void {
  out.startRecord();
  copyStruct(cursor, shape, out);
}

function copyValue(cursor: Cursor, shape: Shape, out: RecordFile): void {
  const first = cursor.peek();
  if (takeNull(cursor)) {
    out.bytes(NULL);
  } else if (shape.isLeaf) {
    out.byte(QUOTE);
    copyAsText(cursor, out);
    out.byte(QUOTE);
  } else if (shape.inner) {
    const { inner } = shape;
    copyContainer(cursor, out, () => {
      if (first === OPEN_OBJECT) copyKey(cursor, out, 'bytes');
      copyValue(cursor, inner, out);
    });
  } else {
    copyStruct(cursor, shape, out);
  }
}

function copyStruct(cursor: Cursor, shape: Shape, out: RecordFile): void {
  let member: Member | undefined;
  shape.objects++;
  out.byte(OPEN_OBJECT);
  for (let more = cursor.open(CLOSE_OBJECT, 0); more; more = cursor.next(CLOSE_OBJECT)) {
    if (member) out.byte(COMMA);
    member = readMember(cursor, shape, member);
    out.bytes(positionalKey(member.index));
    copyValue(cursor, member.shape, out);
  }
  out.byte(CLOSE_OBJECT);
}

/** Every token as written, without the space and comments between them. */
function copyAsText(cursor: Cursor, out: RecordFile): void {
  const first = cursor.peek();
  if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
    copyContainerAsText(cursor, out, first);
  } else {
    const start = cursor.at;
    skipScalar(cursor, first);
    out.escaped(cursor.bytes, start, cursor.at);
  }
}

function copyContainerAsText(cursor: Cursor, out: RecordFile, opener: number): void {
  copyContainer(cursor, out, () => {
    if (opener === OPEN_OBJECT) copyKey(cursor, out, 'escaped');
    copyAsText(cursor, out);
  });
}

function copyContainer(cursor: Cursor, out: RecordFile, copyMember: () => void): void {
  const opener = cursor.peek();
  const closer = opener === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
  out.byte(opener);
  for (let more = cursor.open(closer, 0); more; ) {
    copyMember();
    more = cursor.next(closer);
    if (more) out.byte(COMMA);
  }
  out.byte(closer);
}

function copyKey(cursor: Cursor, out: RecordFile, how: 'bytes' | 'escaped'): void {
  const start = cursor.at;
  skipKey(cursor);
  out[how](cursor.bytes, start, cursor.at);
  cursor.colon();
  out.byte(COLON);
}

function positionalKey(index: number): Buffer {
  positionalKeys[index] ??= Buffer.from(`"c${index}":`);
  return positionalKeys[index];
}
