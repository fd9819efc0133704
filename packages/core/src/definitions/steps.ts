import { unique } from '../collections.ts';
import { sameWhenStored } from '../store/format.ts';

/** One difference between a file and the lake. Each can be applied twice. */
export interface Step {
  action: 'add' | 'change' | 'remove';
  what: string;
  /** What it means for rows that are stored already. */
  notes?: string[];
  /** It follows from another step, and is not listed. */
  internal?: boolean;
  apply(): Promise<void>;
}

export const actionOf = (before: unknown, after: unknown): Step['action'] =>
  before ? (after ? 'change' : 'remove') : 'add';

/** A step for each thing of one kind that the file adds, changes or no longer has. */
export function stepsByName<Thing extends { name: string }>(
  kind: string,
  things: { wanted: Thing[]; stored: Thing[] },
  store: (name: string, thing: Thing | undefined) => Promise<void>,
): Step[] {
  const byName = (all: Thing[]) => new Map(all.map((thing) => [thing.name, thing]));
  const [wanted, stored] = [byName(things.wanted), byName(things.stored)];
  return unique([...wanted.keys(), ...stored.keys()])
    .filter((name) => !sameWhenStored(wanted.get(name), stored.get(name)))
    .map((name) => ({
      action: actionOf(stored.get(name), wanted.get(name)),
      what: `${kind} ${name}`,
      apply: () => store(name, wanted.get(name)),
    }));
}
