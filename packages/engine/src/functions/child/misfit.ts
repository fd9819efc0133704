import { shown } from './failures.ts';

/** A value that a function returned and that cannot be stored as it is. */
export class Misfit {
  /** From the column down to the value. Empty for the row itself. */
  readonly path: string[] = [];

  constructor(
    readonly value: unknown,
    readonly problem: string,
    readonly remedy: string,
  ) {}

  describe(): string {
    const place = this.path.length > 0 ? ` for column ${this.path.join('.')}` : '';
    return `The function gave ${shown(this.value)}${place}, which ${this.problem}. ${this.remedy}.`;
  }
}
