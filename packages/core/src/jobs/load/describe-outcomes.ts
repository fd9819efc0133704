import { isPending, type Load } from '../../catalog/files.ts';
import type { Judgement } from './judge-files.ts';
import { type LoadState, type Readable, replacedLoad } from './load-state.ts';
import { type FileOutcome, outcomeFor } from './outcomes.ts';

/** The outcome of every file of a run whose conversions are all done. */
export function describeOutcomes(state: LoadState, { loading, unchanged, held }: Judgement): FileOutcome[] {
  const notLoaded = state.candidates.flatMap(({ record, changed, hold }) => {
    if (changed) return [outcomeFor(record, { state: 'missed' })];
    const fault = hold ? { hold } : held.get(record.key);
    return fault
      ? [
          outcomeFor(
            record,
            { state: 'held', ...fault },
            { stillHeld: record.verdict?.state === 'held' && !isPending(record) },
          ),
        ]
      : [];
  });
  return [
    ...state.decided,
    ...unchanged.map(unchangedOutcome),
    ...loading.map((file) => loadedOutcome(state, file)),
    ...notLoaded,
  ];
}

function unchangedOutcome({ record, object }: Readable): FileOutcome {
  const loads = record.loads.map((load) =>
    load === record.loads.at(-1) ? { ...load, version: object.version, position: record.position } : load,
  );
  return outcomeFor(record, { state: 'loaded' }, { effect: 'unchanged', loads });
}

function loadedOutcome({ source }: LoadState, file: Readable): FileOutcome {
  const { record, origin, object, reading, shape, counts } = file;
  if (!counts || !shape.fingerprint) throw new Error(`${record.key} is about to be committed, but was not converted.`);
  const { rows, rejected } = counts;
  const load: Load = {
    origin,
    version: object.version,
    position: record.position,
    reading,
    fingerprint: shape.fingerprint,
    rows,
    rejected,
  };
  const removedBefore = source.settings.onDelete === 'remove' ? (record.deletedAt ?? 0) : 0;
  const leaves = (earlier: Load): boolean => earlier.origin === origin || earlier.position < removedBefore;
  return outcomeFor(
    record,
    { state: 'loaded' },
    {
      effect: replacedLoad(file) ? 'replaced' : 'added',
      loads: [...record.loads.filter((earlier) => !leaves(earlier)), load],
      dropped: record.loads.filter(leaves).map((earlier) => earlier.origin),
      counts,
      notes: shape.notes,
    },
  );
}
