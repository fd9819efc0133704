import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isIgnored, looksLikePartition, looseTableName, tableNameOf } from '#core/crawler/file-names.ts';
import { UsageError } from '#core/errors.ts';
import { INTERNAL } from '#core/layout.ts';

/** A file to copy, and where it goes in its table's folder. */
export interface Copy {
  path: string;
  table: string;
  parts: string[];
}

/** A folder is a table, or one table per subfolder if it holds only folders that are not partitions. */
export async function planIngest(paths: string[], table: string | undefined): Promise<Copy[]> {
  const copies = await Promise.all(paths.map((path) => copiesFrom(path, table)));
  return copies.flat();
}

async function copiesFrom(path: string, table: string | undefined): Promise<Copy[]> {
  const stats = await stat(path).catch((error) => {
    throw error.code === 'ENOENT' ? new UsageError(`There is no file or folder ${path}.`) : error;
  });
  const name = basename(resolve(path));
  if (stats.isFile()) {
    if (!isIgnored(name)) return [{ path, table: table ?? looseTableName(name), parts: [name] }];
    throw new UsageError(
      `${path} has the name of a hidden, temporary or unfinished file, which Mastic ignores. Rename it.`,
    );
  }
  if (!stats.isDirectory())
    throw new UsageError(`${path} is not a file or a folder. Save its content to a file first.`);

  const files = await filesUnder(path, []);
  if (files.length === 0) throw new UsageError(`${path} holds no files to load.`);
  const isPartition = looksLikePartition(name);
  const holdsTables =
    !table && !isPartition && files.every(([first, ...rest]) => rest.length > 0 && !looksLikePartition(first ?? ''));
  return files.map((parts) => {
    const from = join(path, ...parts);
    if (holdsTables) return { path: from, table: tableNameOf(parts[0] ?? ''), parts: parts.slice(1) };
    if (isPartition)
      return { path: from, table: table ?? tableNameOf(basename(dirname(resolve(path)))), parts: [name, ...parts] };
    return { path: from, table: table ?? tableNameOf(name), parts };
  });
}

/** Passes over a lake that lies inside the folder, and links that lead back up. */
async function filesUnder(dir: string, inside: string[]): Promise<string[][]> {
  const real = await realpath(dir);
  const names = await readdir(dir);
  if (inside.includes(real) || names.includes(INTERNAL)) return [];
  const files: string[][] = [];
  for (const name of names.filter((entry) => !isIgnored(entry)).sort()) {
    const stats = await stat(join(dir, name));
    if (stats.isFile()) files.push([name]);
    if (stats.isDirectory())
      for (const parts of await filesUnder(join(dir, name), [...inside, real])) files.push([name, ...parts]);
  }
  return files;
}
