import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '#core/collections.ts';
import { CACHE } from '../cache.ts';
import type { Totals } from '../workload.ts';

/** One table's files, in a folder that holds nothing else. */
export interface Input extends Totals {
  folder: string;
  /** Their full paths, sorted. */
  files: [string, ...string[]];
  bytes: number;
}

const sources = new URL('.', import.meta.url);
const generators = readdirSync(sources)
  .reduce((hash, name) => hash.update(readFileSync(new URL(name, sources))), createHash('sha256'))
  .digest('hex');

/** Generates an input, or reuses the one that this very code generated. */
export async function cached(name: string, generate: (folder: string) => Totals | Promise<Totals>): Promise<Input> {
  const folder = join(CACHE, name);
  const receiptPath = `${folder}.json`;
  let receipt = existsSync(folder) && existsSync(receiptPath) ? JSON.parse(readFileSync(receiptPath, 'utf8')) : {};
  if (receipt.generators !== generators) {
    console.error(`Generating ${folder}`);
    // The receipt goes first and comes back last, so an interrupted run leaves none beside half an input.
    for (const path of [receiptPath, folder]) rmSync(path, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const { rows, cents } = await generate(folder);
    receipt = { generators, rows, cents };
    writeFileSync(receiptPath, JSON.stringify(receipt));
  }
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map(({ parentPath, name }) => join(parentPath, name)).sort() as Input['files'];
  return { folder, files, rows: receipt.rows, cents: receipt.cents, bytes: sum(files, (path) => statSync(path).size) };
}
