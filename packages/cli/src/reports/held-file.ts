import { isLandingTable, splitName } from '#core/catalog/table-names.ts';
import { type Hold, placeOfHold } from '#core/schema/hold.ts';
import { FileSettings } from '#core/settings/table-settings.ts';
import type { Session } from '../session.ts';

interface Held {
  table: string;
  key: string;
  hold: Hold;
}

/** The commands that settle a hold. A setting for one file comes first, as it leaves the table's other files alone. */
export function fixesFor({ suggest }: Session, { table, key, hold }: Held): { does: string; command: string }[] {
  const name = isLandingTable(table) ? splitName(table).name : table;
  const fixes = [];
  if (hold.setting) {
    const set = ['--set', `${hold.setting.name}=${hold.setting.value}`];
    if (hold.setting.name in FileSettings.shape)
      fixes.push({ does: 'for this file', command: suggest('alter', name, '--file', key, ...set) });
    fixes.push({ does: 'for the table', command: suggest('alter', name, ...set) });
  }
  if (hold.acceptable) fixes.push({ does: 'to accept it', command: suggest('accept', key) });
  return fixes;
}

export function heldLines(session: Session, held: Held): string[] {
  const { cause, remedy } = held.hold;
  const fixes = fixesFor(session, held).map(({ does, command }) => `    ${`${does}:`.padEnd(15)}${command}`);
  return [`Held ${placeOfHold(held.key, held.hold)}: ${cause}.`, `  ${remedy}`, ...fixes];
}
