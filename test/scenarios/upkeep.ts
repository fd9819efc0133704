import { expect, it } from 'vitest';
import { readParquetFolder } from '../support/read-parquet.ts';
import { uniqueName } from '../support/user.ts';

export function upkeepScenarios(open) {
  it('merges the files that a stream of small ones leaves', async () => {
    const [user, t] = [await open(), uniqueName('events')];
    const ids = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    for (const id of ids) await user.ingest(t, { [`${id}.csv`]: `id\n${id}\n` });

    expect(await user.list(`curated/${t}/`)).toHaveLength(2);
    expect((await readParquetFolder(user, `curated/${t}/`)).map(({ id }) => Number(id)).sort()).toEqual(ids);
  });
}
