import { BAD, BLANK } from './model.ts';

/**
 * An engine for files that are JSON lists of words, and outputs that are lists of `[word, origin]`. DuckDB would make a
 * seed a thousand times slower, and what is under test here is core.
 */
export function listEngine(disk) {
  const read = (path) => JSON.parse(disk.read(path));
  const write = (rows) => disk.write(JSON.stringify(rows));
  const inspect = async (file) => {
    const records = read(await file.path());
    const words = records.filter((record) => record !== BLANK);
    if (words.includes(BAD))
      return { kind: 'held', hold: { kind: 'malformed', cause: 'it is bad', remedy: 'Fix it.' } };
    const columns = [{ name: 'word', profile: { seen: { text: 'a', varied: '' } } }];
    return {
      kind: 'read',
      words,
      counts: { records: records.length, rows: words.length, rejected: 0, skipped: records.length - words.length },
      shape: { format: 'json', whole: true, rows: words.length, fingerprint: words.join(), notes: [], columns },
    };
  };
  const rowsOf = async (table) =>
    (await table.stage(table.partitions.map((_, n) => n))).flatMap(({ path }) => read(path));

  return {
    inspect: ({ files }) => Promise.all(files.map(inspect)),
    async convert({ files }) {
      const found = await Promise.all(files.map(inspect));
      return {
        files: found.map((file) => (file.hold ? file : { kind: 'converted', shape: file.shape, counts: file.counts })),
        rowsPath: write(found.flatMap(({ words = [] }, n) => words.map((word) => [word, files[n].origin]))),
      };
    },
    async rewrite({ path, origins }) {
      const rows = read(path).filter(([, origin]) => origins.includes(origin));
      return { path: write(rows), rows: rows.length };
    },
    async merge({ paths }) {
      const rows = paths.flatMap(read);
      return { path: write(rows), rows: rows.length };
    },
    query: async ({ sql, openTable }) => ({
      columns: [],
      rows: 0,
      path: write(await rowsOf(await openTable(...sql.split('.')))),
    }),
    /** Copies source `s` to target `out`. */
    async runStage({ inputs, origin: ofAnswer }) {
      const input = inputs.get('s');
      const rows = (await rowsOf(input))
        .filter(([, origin]) => input.origins?.includes(origin) ?? true)
        .map(([word, origin]) => [word, ofAnswer ?? origin]);
      const origins = [...new Set(rows.map(([, origin]) => origin))].map((origin) => [
        origin,
        rows.filter((row) => row[1] === origin).length,
      ]);
      const files = rows.length > 0 ? [{ path: write(rows), partition: [], origins }] : [];
      const nodes = ['s', 'out'].map((node) => ({
        node,
        rowsIn: rows.length,
        rowsOut: rows.length,
        rejected: 0,
        skipped: 0,
      }));
      return {
        kind: 'done',
        log: [],
        nodes,
        targets: new Map([['out', { columns: input.columns, partitionKeys: [], files }]]),
      };
    },
    describeGraph: async () => ({ problems: [], columns: new Map(), targets: new Map(), sql: [] }),
  };
}
