import { z } from 'zod';
import { ReadSettings } from './read-settings.ts';

export const TableSettings = ReadSettings.extend({
  curate: z.boolean(),
  onOverwrite: z.enum(['replace', 'append']),
  onDelete: z.enum(['keep', 'remove']),
  description: z.string(),
  comments: z.record(z.string(), z.string()),
  /** Reading settings for some of the table's files, by the file's key or a glob of its name. */
  files: z.record(z.string(), ReadSettings),
}).partial();
export type TableSettings = z.infer<typeof TableSettings>;

/** `mastic.yaml` owns one layer and commands the other, so that `apply` keeps what a command set. */
export interface SettingLayers {
  table: string;
  declared: TableSettings;
  edited: TableSettings;
}

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Mappings such as `types` merge entry by entry; anything else is replaced. */
export function mergeSettings<Settings extends object>(under: Settings, over: Settings): Settings {
  const merged = new Map<string, unknown>(Object.entries(under));
  for (const [name, value] of Object.entries(over)) {
    const earlier = merged.get(name);
    merged.set(name, isMapping(earlier) && isMapping(value) ? mergeSettings(earlier, value) : value);
  }
  return Object.fromEntries(merged) as Settings;
}

export const effectiveSettings = (layers: SettingLayers | undefined): TableSettings =>
  layers ? mergeSettings(layers.declared, layers.edited) : {};
