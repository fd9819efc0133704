import type { Field } from './types.ts';

/** What reading a file found. It is stored as JSON with the file's record. */
export interface FileShape {
  /** `csv`, `json`, `parquet`… */
  format: string;
  /** False while only a sample has been read. */
  whole: boolean;
  /** Known when whole. */
  rows?: number;
  /** Equal for files with the same column names and the same bytes in their rows. Known when whole. */
  fingerprint?: string;
  /** Sentences for the user: a header that was assumed, lines that were skipped. */
  notes: string[];
}

export interface Column extends Field {
  /** Earlier names, under which files and stored rows may still bring this column. */
  aliases: string[];
}

export interface TableSchema {
  columns: Column[];
}
