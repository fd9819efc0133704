/**
 * An engine for files that are JSON lists of words, and outputs that are lists of `[word, origin]`. DuckDB would make a
 * seed a thousand times slower, and what is under test here is core.
 */
export function listEngine(disk) {
  const read = (path) => JSON.parse(disk.read(path));
  const write = (rows) => disk.write(JSON.stringify(rows));
  const inspect = async (file) => {
    const words = read(await file.path());
    if (words.includes('bad'))
      return { kind: 'held', hold: { kind: 'malformed', cause: 'it is bad', remedy: 'Fix it.' } };
    const columns = [{ name: 'word', profile: { seen: { text: 'a', varied: '' } } }];
    return {
      kind: 'read',
      words,
      shape: { format: 'json', whole: true, rows: words.length, fingerprint: words.join(), notes: [], columns },
    };
  };
  const rowsOf = async (table) =>
    (await table.stage(table.partitions.map((_, n) => n))).flatMap(({ path }) => read(path));

  return {
    inspect: ({ files }) => Promise.all(files.map(inspect)),
    async convert({ files }) {
      const found = await Promise.all(files.map(inspect));
      const counts = ({ rows }) => ({ records: rows, rows, rejected: 0, skipped: 0 });
      return {
        files: found.map((file) =>
          file.hold ? file : { kind: 'converted', shape: file.shape, counts: counts(file.shape) },
        ),
        rowsPath: write(found.flatMap(({ words = [] }, n) => words.map((word) => [word, files[n].origin]))),
      };
    },
    async rewrite({ path, origins }) {
      const rows = read(path).filter(([, origin]) => origins.includes(origin));
      return { path: write(rows), rows: rows.length };
    },
    query: async ({ sql, openTable }) => ({
      columns: [],
      rows: 0,
      path: write(await rowsOf(await openTable(...sql.split('.')))),
    }),
    /** Copies source `s` to target `out`. */
    async runStage({ inputs }) {
      const input = inputs.get('s');
      const rows = (await rowsOf(input)).filter(([, origin]) => input.origins?.includes(origin) ?? true);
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
