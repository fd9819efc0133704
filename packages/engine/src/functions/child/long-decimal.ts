import { inspect } from 'node:util';

/** A decimal with more digits than a number holds. It is no string, so that `price + 1` fails instead of appending. */
export class LongDecimal {
  readonly #digits: string;

  constructor(digits: string) {
    this.#digits = digits;
  }

  toString(): string {
    return this.#digits;
  }

  toJSON(): string {
    return this.#digits;
  }

  valueOf(): never {
    throw new TypeError(
      `${this.#digits} has more digits than a JavaScript number holds. ` +
        'Work on String(value) with a decimal library, or do the arithmetic in SQL.',
    );
  }

  [inspect.custom](): string {
    return this.#digits;
  }
}
