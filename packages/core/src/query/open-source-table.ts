import { currentLoad, type FileRecord, inspectionSlot } from '../catalog/files.ts';
import { fileReadSettings, readingOf, type Source } from '../catalog/source.ts';
import { isChecked, readSourceSnapshot, standingOf } from '../catalog/source-snapshot.ts';
import { someOf, sum } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import { type FileToRead, inputFile, readUnchanged } from '../crawler/input-files.ts';
import { MasticError } from '../errors.ts';
import { packFiles } from '../jobs/tasks.ts';
import type { Lake } from '../lake.ts';
import type { Conversion, Engine, Inspection, QueryTable } from '../ports/engine.ts';
import type { FileShape, TableSchema } from '../schema/schema.ts';
import { queryTable, type Staging } from './staging.ts';

type SourceFile = FileToRead & { origin: string; shape?: FileShape };

/** A crawled table is its files as they lie now, put through the reader that loads them. */
export async function openSourceTable(
  lake: Lake,
  engine: Engine,
  staging: Staging,
  table: string,
): Promise<QueryTable> {
  const { version, files, ...source } = await readSourceSnapshot(lake, table);
  if (
    standingOf(
      source,
      files.map(({ object }) => object !== undefined),
    ) === 'deleted'
  )
    throw new MasticError(`There is no table ${table}: all its files are gone.`);
  if (!version)
    throw new MasticError(`${table} has no columns: none of its files has been loaded. See \`mastic held\`.`);
  const leaveOut = (keys: string[], why: string) => {
    if (keys.length > 0) staging.notes.push(`${table} leaves out ${someOf(keys)}: ${why}.`);
  };
  const unchecked = files.filter((file) => file.object && !isChecked(source, file));
  const keysWhere = (wanted: (file: FileRecord) => boolean) => unchecked.filter(wanted).map(({ key }) => key);
  leaveOut(
    keysWhere(({ verdict }) => verdict?.state === 'held'),
    'held (see `mastic held`)',
  );
  leaveOut(
    keysWhere(({ verdict }) => !verdict || ['loaded', 'missed', 'gone'].includes(verdict.state)),
    'not loaded yet (run `mastic sync`)',
  );

  const checked = files.filter((file) => isChecked(source, file));
  return queryTable(version, checked, async (wanted) => {
    // Room for each file, and for its rows as Parquet.
    staging.reserve(
      table,
      2 *
        sum(
          wanted.flatMap((group) => group.files),
          ({ object }) => object?.size ?? 0,
        ),
    );
    const staged = [];
    for (const { partition, files: records } of wanted) {
      for (const pack of packFiles(await stillThere(lake, source, records))) {
        const paths = await convertPack(lake, engine, staging, version.schema, pack);
        staged.push(...paths.map((path) => ({ path, partition })));
      }
    }
    return staged;
  });
}

const changedError = (keys: string[]) =>
  new MasticError(`${someOf(keys)} changed after the last crawl. Run \`mastic sync\`, then the query.`);

async function stillThere(lake: Lake, source: Source, records: FileRecord[]): Promise<SourceFile[]> {
  const inspections = await lake.store.getMany(records.map(({ key }) => inspectionSlot(source.table.name, key)));
  const objects = await concurrently(records, ({ key }) => lake.objects.stat(key));
  return records.flatMap((record, n) => {
    const [object, seen, load] = [objects[n], inspections[n]?.value, currentLoad(record)];
    if (!object || !load) return [];
    if (object.version !== load.version) throw changedError([record.key]);
    const known =
      seen?.version === object.version && seen.reading === readingOf(source, record.key) ? seen.inspection : undefined;
    return {
      object,
      origin: load.origin,
      settings: fileReadSettings(source.table.rules, source.settings, record.key),
      // Its rejects were allowed when it was loaded, whatever the limit is now.
      accepted: load.rejected > 0,
      shape: known?.kind === 'read' ? known.shape : undefined,
    };
  });
}

async function convertPack(
  { objects }: Lake,
  engine: Engine,
  { workspace }: Staging,
  schema: TableSchema,
  pack: SourceFile[],
): Promise<string[]> {
  const workDir = workspace.dir;
  const files = pack.map((file) => ({ ...file, ...inputFile(objects, workspace, file) }));
  const learn = (asked: typeof files, answers: (Inspection | Conversion)[]) =>
    asked.flatMap((file, n) => {
      const answer = answers[n];
      if (answer?.kind === 'held') throw new MasticError(`${file.key} can no longer be read: ${answer.hold.cause}.`);
      return answer?.kind === 'read' || answer?.kind === 'missed' ? [{ ...file, shape: answer.shape }] : [];
    });
  const outcome = await readUnchanged(objects, workspace, pack, async () => {
    await concurrently(files, (file) => file.path());
    const unknown = files.filter(({ shape }) => !shape);
    let waiting = [
      ...files.flatMap(({ shape, ...file }) => (shape ? [{ ...file, shape }] : [])),
      ...learn(unknown, unknown.length > 0 ? await engine.inspect({ files: unknown, depth: 'whole', workDir }) : []),
    ];
    const paths: string[] = [];
    while (waiting.length > 0) {
      const { files: conversions, rowsPath } = await engine.convert({ files: waiting, schema, write: true, workDir });
      if (rowsPath) paths.push(rowsPath);
      waiting = learn(waiting, conversions);
    }
    return paths;
  });
  if (outcome.kind === 'changed') throw changedError(outcome.keys);
  return outcome.result;
}
