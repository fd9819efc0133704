import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '#core/collections.ts';
import type { SliceRequest } from '#core/ports/graph-engine.ts';
import { withDuckDb } from '../../duckdb.ts';
import { Copy } from '../../formats/content/copy.ts';
import { footerBytes, MAGIC } from '../../formats/parquet/footer.ts';
import { parquetAt, writeParquet } from '../../load/parquet-output.ts';
import { fetchRange } from '../../parts/fetch.ts';
import { fromFooter } from '../../parts/parquet-parts.ts';
import { movedGroup, pagesOf, rowsOf } from '../../parts/row-groups.ts';

export async function sliceFile(request: SliceRequest): Promise<string> {
  const { rows, columns, workDir } = request;
  const groups = await fetchRowGroups(request);
  const path = join(workDir, `slice-${crypto.randomUUID()}.parquet`);
  const select = `FROM ${parquetAt(groups.path)} LIMIT ${rows.end - rows.start} OFFSET ${rows.start - groups.firstRow}`;
  const count = await withDuckDb(workDir, (db) => writeParquet(db, select, path, { columns, bytes: groups.rowBytes }));
  await rm(groups.path);
  if (count !== rows.end - rows.start) throw new Error(`${request.file.key} has fewer rows than its manifest lists.`);
  return path;
}

/** The row groups that hold any of the rows, as a Parquet file of their own. */
async function fetchRowGroups({ file, rows, workDir }: SliceRequest) {
  const footer = await fromFooter(file, (all) => all);
  let reached = 0;
  const wanted = footer.rowGroups.flatMap((group) => {
    const firstRow = reached;
    reached += rowsOf(group);
    return firstRow < rows.end && reached > rows.start ? [{ group, firstRow, ...pagesOf(group) }] : [];
  });
  const { start = 0, firstRow = 0 } = wanted[0] ?? {};
  const rowGroups = wanted.map(({ group }) => movedGroup(group, start - MAGIC.length));
  const copy = new Copy(workDir);
  copy.append(MAGIC);
  for await (const chunk of fetchRange(file, { start, end: wanted.at(-1)?.end ?? 0 })) copy.append(chunk);
  copy.append(footerBytes({ ...footer, rowGroups, rows: sum(rowGroups, rowsOf) }));
  return { path: copy.path, firstRow, rowBytes: file.size / reached };
}
