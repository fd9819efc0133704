import type { InputFile } from '#core/ports/engine.ts';
import type { Part } from '#core/ports/part-engine.ts';
import type { OpenedFile, OpenOptions } from '../formats/reader.ts';
import type { Checksum } from './checksums.ts';

/** Thrown when a file turns out not to be one that can be divided. The message is a clause. */
export class Indivisible extends Error {}

export interface OpenedPart<Found> {
  opened: OpenedFile;
  /** Of the part's share of what the file's fingerprint covers. */
  checksum: Checksum;
  found: Found;
}

export interface Agreement<Known> {
  known: Known;
  /** False if a part might be read differently now that this is known, so that all are read again. */
  settled: boolean;
  notes: string[];
}

/**
 * How one format is read in parts. Whatever its reader decides for a file as a whole is `Known` to every part, and is
 * worked out from what each of them has `Found`.
 */
export interface PartReader<Known, Found> {
  open(file: InputFile, part: Part, known: Known | undefined, options: OpenOptions): Promise<OpenedPart<Found>>;
  agree(file: InputFile, known: Known | undefined, found: Found[]): Promise<Agreement<Known>>;
  /** What the fingerprint covers, from its start. */
  fingerprinted(file: InputFile): AsyncIterable<Buffer>;
  /** Its parts never agree at first, so their values are not looked at until they do. */
  learnsColumns?: boolean;
}
