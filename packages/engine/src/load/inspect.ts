import type { Inspection, InspectRequest } from '#core/ports/engine.ts';
import { withDuckDb } from '../duckdb.ts';
import { type Input, openInput } from './open-input.ts';
import { profileInputs } from './profile-inputs.ts';

export function inspect({ files, depth, workDir }: InspectRequest): Promise<Inspection[]> {
  return withDuckDb(workDir, async (connection) => {
    const openings: Awaited<ReturnType<typeof openInput>>[] = [];
    for (const file of files) openings.push(await openInput({ connection, workDir }, file, depth === 'quick'));
    const inputs = openings.filter((opening): opening is Input => opening !== undefined && 'opened' in opening);
    const profiled = await profileInputs({ connection, workDir }, inputs);
    return openings.map((opening): Inspection => {
      if (!opening) return { kind: 'deferred' };
      return 'hold' in opening ? { kind: 'held', hold: opening.hold } : (profiled.get(opening) as Inspection);
    });
  });
}
