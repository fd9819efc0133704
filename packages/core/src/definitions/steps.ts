/** One difference between a file and the lake. Each can be applied twice. */
export interface Step {
  action: 'add' | 'change' | 'remove';
  what: string;
  /** What it means for rows that are stored already. */
  notes?: string[];
  apply(): Promise<void>;
}

export const actionOf = (before: unknown, after: unknown): Step['action'] =>
  before ? (after ? 'change' : 'remove') : 'add';
