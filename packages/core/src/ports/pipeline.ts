import type { JoinType } from '../graph/table-nodes.ts';
import type { Field } from '../schema/types.ts';

/** One input of a node, by its place in `edgesOf`. Rows pass between the pipelines of a stage at inlets. */
export interface Inlet {
  node: string;
  edge: number;
}

/** What the rows at an inlet are like. */
export interface RowShape {
  columns: Field[];
  isTraced: boolean;
  /** What their files hold: the columns that are still needed, or an aggregate's partial results. */
  stored: Field[];
}

/**
 * A Parquet file of one bucket's rows, laid end to end with others in one object. Where a join's rows were regrouped,
 * the pieces that are no repeats have a row for each key.
 */
export type StoredPiece = [bucket: number, bytes: number, isRepeat?: true];

export interface Send extends Inlet {
  /** Rows with equal keys go to the same bucket. */
  buckets: number;
  /** A larger piece is cut up. */
  pieceBytes: number;
}

export interface SentRows extends Inlet {
  shape: RowShape;
  path: string;
  pieces: StoredPiece[];
}

export interface ReceivedRows extends Inlet {
  shape: RowShape;
  segments: { pieces: StoredPiece[]; read(): AsyncIterable<Uint8Array> }[];
}

/** Some nodes of a whole stage, over a share of their rows. */
export interface Pipeline<Received = ReceivedRows> {
  /** Upstream first. */
  nodes: string[];
  received: Received[];
  sends: Send[];
  /** For a join that comes first in `nodes`: it gives only the unpaired rows that a join of this type would. */
  joinAs?: JoinType;
  /** Given if it runs no node, and sends what it receives on in finer buckets. The salt makes the hash a new one. */
  regroup?: { salt: number };
}
