import type { InputFile } from '#core/ports/engine.ts';
import type { Part } from '#core/ports/part-engine.ts';
import type { Hold } from '#core/schema/hold.ts';
import { Copy } from '../formats/content/copy.ts';
import { Layer } from '../formats/content/layer.ts';
import { HeldError, type OpenOptions } from '../formats/reader.ts';
import { asFile, fetchRange } from './fetch.ts';

/** A part's copy starts with this, so that its first bytes are not taken for a byte-order mark or for UTF-16. */
export const LEAD_IN = ' \n';

export async function fetchText(file: InputFile, part: Part, options: OpenOptions): Promise<Layer> {
  const copy = new Copy(options.workDir);
  copy.append(LEAD_IN);
  for await (const chunk of fetchRange(file, part)) copy.append(chunk);
  return Layer.of(await asFile(file, copy), options);
}

/** The line of the file that a line of a part's copy is. */
export const lineInFile = ({ line: first = 1 }: Part, line: number): number => first + line - 2;

export const holdInFile = (part: Part, hold: Hold): Hold =>
  hold.line === undefined ? hold : { ...hold, line: lineInFile(part, hold.line) };

export const errorInFile = (part: Part, error: unknown): unknown =>
  error instanceof HeldError ? new HeldError(holdInFile(part, error.hold)) : error;
