import { appendToLog } from '../catalog/change-log.ts';
import { changeSettings, noSettings, settingsProblem } from '../catalog/change-settings.ts';
import { parseSourceName } from '../catalog/table-names.ts';
import { sourceTables, tableSettings, tables } from '../catalog/tables.ts';
import { collect, unique } from '../collections.ts';
import { type Crawler, namedCrawlers } from '../crawler/crawler.ts';
import type { Lake } from '../lake.ts';
import type { Runtime } from '../ports/runtime.ts';
import {
  effectiveSettings,
  isMapping,
  type SettingLayers,
  type TableSettings,
  withoutSetting,
} from '../settings/table-settings.ts';
import { overwrite, shelf, update } from '../store/changes.ts';
import { sameWhenStored } from '../store/format.ts';
import { untilCommitted } from '../store/until-committed.ts';
import type { DefinitionFile } from './parse-definitions.ts';
import { resolveBuckets, resolveCrawlers } from './resolve-crawlers.ts';

export const appliedBuckets = shelf<Record<string, string>>('definitions').at('buckets');

/** One difference between a file and the lake. Each can be applied twice. */
export interface Step {
  action: 'add' | 'change' | 'remove';
  what: string;
  apply(): Promise<void>;
}

export const actionOf = (before: unknown, after: unknown): Step['action'] =>
  before ? (after ? 'change' : 'remove') : 'add';

/** Checks the whole file, and changes nothing. What the file no longer has is removed; tables and rows stay. */
export async function planDefinitions(lake: Lake, runtime: Runtime, file: DefinitionFile): Promise<Step[]> {
  return [
    ...(await bucketSteps(lake, file)),
    ...(await settingSteps(lake, file)),
    ...(await crawlerSteps(lake, runtime, file)),
  ];
}

async function bucketSteps({ store }: Lake, file: DefinitionFile): Promise<Step[]> {
  const buckets = resolveBuckets(file);
  if (sameWhenStored(buckets, (await store.value(appliedBuckets)) ?? {})) return [];
  return [
    {
      action: 'change',
      what: 'buckets',
      apply: async () => void (await store.transact([overwrite(appliedBuckets, buckets)])),
    },
  ];
}

async function settingSteps(lake: Lake, file: DefinitionFile): Promise<Step[]> {
  const wanted = new Map<string, { written: string; declared: TableSettings }>();
  for (const [written, declared] of Object.entries(file.definitions.tables)) {
    const table = parseSourceName(written);
    if (wanted.has(table))
      throw file.errorAt(['tables', written], `${written} is ${table}, which has settings above. Put them together.`);
    wanted.set(table, { written, declared });
  }
  const stored = new Map((await collect(lake.store.scan(tableSettings))).map((layers) => [layers.table, layers]));
  const steps: Step[] = [];
  for (const table of unique([...wanted.keys(), ...stored.keys()])) {
    const { written = table, declared = {} } = wanted.get(table) ?? {};
    const layers = stored.get(table) ?? noSettings(table);
    if (sameWhenStored(declared, layers.declared)) continue;
    const problem = await settingsProblem(
      lake,
      table,
      effectiveSettings(layers),
      effectiveSettings(declare(layers, declared)),
    );
    if (problem) throw file.errorAt(['tables', written], problem);
    steps.push({
      action: actionOf(Object.keys(layers.declared).length, Object.keys(declared).length),
      what: `settings of ${table}`,
      apply: () => changeSettings(lake, table, (latest) => declare(latest, declared)),
    });
  }
  return steps;
}

/** The later word wins: a setting that the file changes takes the place of what a command had set. */
function declare({ table, declared: before, edited }: SettingLayers, declared: TableSettings): SettingLayers {
  const earlier = new Map<string, unknown>(Object.entries(before));
  let kept = edited;
  for (const [name, value] of Object.entries(declared)) {
    const was = earlier.get(name);
    if (!isMapping(value) && !sameWhenStored(value, was)) kept = withoutSetting(kept, name);
    for (const [entry, own] of isMapping(value) ? Object.entries(value) : []) {
      if (!isMapping(was) || !sameWhenStored(own, was[entry])) kept = withoutSetting(kept, name, entry);
    }
  }
  return { table, declared, edited: kept };
}

async function crawlerSteps(lake: Lake, runtime: Runtime, file: DefinitionFile): Promise<Step[]> {
  const byName = (crawlers: Crawler[]) => new Map(crawlers.map((crawler) => [crawler.name, crawler]));
  const wanted = byName(resolveCrawlers(file, runtime.locate));
  const stored = byName((await collect(lake.store.scan(namedCrawlers))).filter((crawler) => !crawler.table));
  return unique([...wanted.keys(), ...stored.keys()])
    .filter((name) => !sameWhenStored(wanted.get(name), stored.get(name)))
    .map((name) => ({
      action: actionOf(stored.get(name), wanted.get(name)),
      what: `crawler ${name}`,
      apply: () => storeCrawler(lake, name, wanted.get(name)),
    }));
}

/** Its tables first, so that an interrupted `apply` still sees a difference next time. */
async function storeCrawler(lake: Lake, name: string, crawler: Crawler | undefined): Promise<void> {
  for (const table of await sourceTables(lake)) {
    if (table.crawler !== name || !crawler || sameWhenStored(table.rules, crawler.rules)) continue;
    const slot = tables.at(table.name);
    await untilCommitted(async () => {
      const read = await lake.store.require(slot);
      return appendToLog(lake, table.name, { kind: 'settings' }, () => [
        update(slot, read, { ...table, rules: crawler.rules }),
      ]);
    });
  }
  const slot = namedCrawlers.at(name);
  await untilCommitted(async () => lake.store.transact([update(slot, await lake.store.get(slot), crawler)]));
}
