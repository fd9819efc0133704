import type { Hold } from '../schema/hold.ts';
import { FileSettings } from '../settings/table-settings.ts';

export interface SettingFix {
  name: string;
  /** As `--set` takes it. */
  value: string;
  scope: 'file' | 'table';
}

/** The settings that may settle a hold. One for the file comes first, as it leaves the table's other files alone. */
export function settingFixes({ setting }: Hold): SettingFix[] {
  if (!setting) return [];
  const { name, others = [] } = setting;
  // A stored hold may have its decimal mark in quotes, which the setting does not take.
  const value = name === 'decimalMark' ? setting.value.replaceAll('"', '') : setting.value;
  const scopes: SettingFix['scope'][] = name in FileSettings.shape ? ['file', 'table'] : ['table'];
  return scopes.flatMap((scope) => [value, ...others].map((choice) => ({ name, value: choice, scope })));
}
