/** What a correct load of the input holds. */
export interface Totals {
  rows: number;
  /** The sum of `total_amount`. */
  cents: number;
}

export const totalsSql = (table: string): string =>
  `SELECT count(*) AS "rows", sum(round(total_amount * 100)::BIGINT) AS cents FROM ${table}`;

export interface Command {
  program: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
}

/** One way to do a workload. Each run gets an empty folder, and only its command is timed. */
export interface Contender {
  name: string;
  /** Why it cannot run on this machine. */
  unavailable?: string;
  prepare(folder: string): Command;
  /** Reads back what the run wrote. */
  totals(folder: string): Promise<Totals>;
}

export interface Figures {
  seconds: number;
  /** Absent where the system does not tell. */
  peakBytes?: number;
}

export interface Verdict {
  target: string;
  measured: string;
  outcome: 'met' | 'MISSED' | 'not judged';
}

export interface Workload {
  title: string;
  expected: Totals;
  contenders: Contender[];
  /** The contender that the others' times are divided by. */
  baseline: Contender;
  /** Stops what the workload started. */
  close?(): Promise<void>;
  judge(figuresOf: (contender: Contender) => Figures): Verdict[];
}

export const outcomeOf = (met: boolean): Verdict['outcome'] => (met ? 'met' : 'MISSED');

export interface Options {
  rows: number;
  spark: boolean;
}
