import type { DuckDBConnection } from '@duckdb/node-api';
import type { Hold } from '#core/schema/hold.ts';
import type { FileShape } from '#core/schema/schema.ts';
import { makeRoomFor } from '../duckdb.ts';
import { countTraits, type Sighting } from '../values/count-traits.ts';
import { leavesIn } from '../values/leaves.ts';
import { profileLeaves } from '../values/profile-leaves.ts';
import { isolateFaults } from './faults.ts';
import { groupBy, type Input, scanOf, shapeOf } from './open-input.ts';

export type Profiled = { kind: 'read'; shape: FileShape } | { kind: 'held'; hold: Hold };

/** Looks at every cell of the inputs, with one statement for all those that are read alike. */
export async function profileInputs(connection: DuckDBConnection, inputs: Input[]): Promise<Map<Input, Profiled>> {
  const answers = new Map<Input, Profiled>();
  const keyOf = ({ opened, cells }: Input) =>
    JSON.stringify([opened.scan.key, opened.columns.map((column) => column.type), cells]);
  for (const group of groupBy(inputs, keyOf)) {
    const { opened, cells } = group[0];
    const leaves = opened.columns.flatMap((column, at) => leavesIn(`c${at}`, column.type));
    const answer = (input: Input, sightings: Sighting[]) =>
      answers.set(input, {
        kind: 'read',
        shape: shapeOf(input, profileLeaves(leaves, sightings, input.opened, cells)),
      });
    const profile = async (some: Input[]) => {
      const byFile = some.map((): Sighting[] => []);
      for (const sighting of await countTraits(connection, scanOf(some), leaves, cells))
        byFile[sighting.file]?.push(sighting);
      for (const [at, input] of some.entries()) answer(input, byFile[at] ?? []);
    };
    for (const input of group) if (input.opened.tally.rows === 0) answer(input, []);
    await makeRoomFor(connection, leaves.length);
    const unanswered = group.filter((input) => !answers.has(input));
    await isolateFaults(unanswered, profile, (input, hold) => answers.set(input, { kind: 'held', hold }));
  }
  return answers;
}
