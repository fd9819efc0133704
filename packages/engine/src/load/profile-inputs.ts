import type { DuckDBConnection } from '@duckdb/node-api';
import { groupsOf } from '#core/collections.ts';
import type { Hold } from '#core/schema/hold.ts';
import type { FileShape } from '#core/schema/schema.ts';
import { makeRoomFor } from '../duckdb.ts';
import { countTraits, type ScannedFiles, type Sighting } from '../values/count-traits.ts';
import { type Leaf, leavesIn } from '../values/leaves.ts';
import { profileLeaves } from '../values/profile-leaves.ts';
import { isolateFaults } from './faults.ts';
import { type Input, scanOf, shapeOf } from './open-input.ts';

export type Profiled = { kind: 'read'; shape: FileShape } | { kind: 'held'; hold: Hold };

/** Looks at every cell of the inputs, with one statement for all those that have the same settings. */
export async function profileInputs(connection: DuckDBConnection, inputs: Input[]): Promise<Map<Input, Profiled>> {
  const answers = new Map<Input, Profiled>();
  const profile = async (some: Input[]) => {
    for (const [input, shape] of await shapesOf(connection, some)) answers.set(input, { kind: 'read', shape });
  };
  for (const alike of groupsOf(inputs, ({ cells }) => JSON.stringify(cells))) {
    await isolateFaults(alike, profile, (input, hold) => answers.set(input, { kind: 'held', hold }));
  }
  return answers;
}

const scanKeyOf = ({ opened }: Input) =>
  JSON.stringify([opened.scan.key, opened.columns.map((column) => column.type), opened.tally.rows === 0]);

async function shapesOf(connection: DuckDBConnection, inputs: Input[]): Promise<[Input, FileShape][]> {
  const files: { input: Input; leaves: Leaf[]; sightings: Sighting[] }[] = [];
  const scans: ScannedFiles[] = [];
  for (const group of groupsOf(inputs, scanKeyOf)) {
    const { columns, tally } = group[0].opened;
    const leaves = columns.flatMap((column, at) => leavesIn(`c${at}`, column.type));
    if (tally.rows > 0) scans.push({ scan: scanOf(group), leaves, firstFile: files.length });
    files.push(...group.map((input) => ({ input, leaves, sightings: [] })));
  }
  await makeRoomFor(connection, Math.max(...files.map(({ leaves }) => leaves.length)));
  for (const sighting of await countTraits(connection, scans, inputs[0]?.cells ?? {})) {
    files[sighting.file]?.sightings.push(sighting);
  }
  return files.map(({ input, leaves, sightings }) => [
    input,
    shapeOf(input, profileLeaves(leaves, sightings, input.opened, input.cells)),
  ]);
}
