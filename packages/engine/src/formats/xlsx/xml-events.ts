import sax from 'sax';
import { damaged, recordTooLong } from '../content/holds.ts';
import { toUtf8 } from '../content/utf8.ts';
import type { ZipEntry } from '../content/zip.ts';
import { LIMITS } from '../limits.ts';

export type Attributes = Record<string, string | undefined>;

/** Names come without their namespace prefix. */
export interface XmlHandler {
  open?(name: string, attributes: Attributes): void;
  /** `text` is what the element holds after its last child. */
  close?(name: string, text: string): void;
  /** Checked after each chunk. */
  done?(): boolean;
}

const MAX_DEPTH = 256;

/** Streams one part of a workbook. No entity is expanded but XML's own. */
export async function parsePart(part: ZipEntry | undefined, handler: XmlHandler): Promise<void> {
  if (!part) return;
  const parser = sax.parser(true);
  const local = (name: string) => name.slice(name.indexOf(':') + 1);
  let text = '';
  let depth = 0;
  parser.onerror = (error) => {
    throw damaged('xlsx', error);
  };
  parser.onopentag = ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw damaged('xlsx', 'elements are nested too deeply');
    text = '';
    handler.open?.(local(name), attributes as Attributes);
  };
  parser.ontext = parser.oncdata = (more) => {
    text += more;
    if (text.length > LIMITS.recordBytes) throw recordTooLong(undefined);
  };
  parser.onclosetag = (name) => {
    depth--;
    handler.close?.(local(name), text);
    text = '';
  };
  // XML reads every line end as LF, which sax leaves to its caller.
  let afterCr = false;
  for await (const chunk of toUtf8(part.bytes, undefined)) {
    const xml = chunk.toString('utf8', afterCr && chunk[0] === 0x0a ? 1 : 0);
    afterCr = chunk.at(-1) === 0x0d;
    parser.write(xml.replace(/\r\n?/g, '\n'));
    if (handler.done?.()) return;
  }
  parser.close();
}

/** Gathers the runs of a string, without the pronunciation guides that Japanese text carries. */
export class RichText {
  private text = '';
  private inGuide = false;

  open(name: string): void {
    if (name === 'rPh') this.inGuide = true;
  }

  close(name: string, text: string): void {
    if (name === 'rPh') this.inGuide = false;
    if (name === 't' && !this.inGuide) this.text += text;
    if (this.text.length > LIMITS.recordBytes) throw recordTooLong(undefined);
  }

  take(): string {
    const text = unescapeCell(this.text);
    this.text = '';
    return text;
  }
}

/** Characters that XML cannot hold are written as `_x000D_`. */
export const unescapeCell = (text: string): string =>
  text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
