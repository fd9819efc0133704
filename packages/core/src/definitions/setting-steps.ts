import { changeSettings, noSettings, settingsProblem } from '../catalog/change-settings.ts';
import { parseSourceName } from '../catalog/table-names.ts';
import { tableSettings } from '../catalog/tables.ts';
import { collect, unique } from '../collections.ts';
import type { Lake } from '../lake.ts';
import {
  effectiveSettings,
  isMapping,
  mergeSettings,
  type SettingLayers,
  type TableSettings,
  withoutSetting,
} from '../settings/table-settings.ts';
import { sameWhenStored } from '../store/format.ts';
import type { DefinitionFile } from './parse-definitions.ts';
import { actionOf, type Step } from './steps.ts';

/** `ofPaths` are the settings of the tables behind jobs' path sources. */
export async function settingSteps(
  lake: Lake,
  file: DefinitionFile,
  ofPaths: Map<string, TableSettings>,
): Promise<Step[]> {
  const wanted = new Map<string, { written: string; declared: TableSettings }>();
  for (const [written, declared] of Object.entries(file.definitions.tables)) {
    const table = parseSourceName(written);
    if (wanted.has(table))
      throw file.errorAt(['tables', written], `${written} is ${table}, which has settings above. Put them together.`);
    wanted.set(table, { written, declared });
  }
  for (const [table, settings] of ofPaths) {
    wanted.set(table, { written: table, declared: mergeSettings(settings, wanted.get(table)?.declared ?? {}) });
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
