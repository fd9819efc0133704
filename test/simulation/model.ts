import assert from 'node:assert/strict';

export const BAD = 'bad';
export const BLANK = '';

/** What a user has put in `landing/`. Every row names its file, its version and itself, so any table can be judged. */
export class Model {
  /** By key: the records of each version, oldest first. */
  #versions = new Map();
  deleted = new Set();

  /** Gives the records of the file's next version. A blank one is skipped, and a bad one holds the file. */
  write(key, { rows, bad }) {
    const versions = this.#versions.get(key) ?? [];
    const words = Array.from({ length: rows }, (_, row) => `${key} ${versions.length} ${row}`);
    const records = [...words, BLANK, ...(bad ? [BAD] : [])];
    this.#versions.set(key, [...versions, records]);
    return records;
  }

  rowsOf(key, version) {
    return this.#versions.get(key)[version].filter((record) => record !== BLANK);
  }

  /** The latest version of each file that is still there, if it is sound, or else if it is bad. */
  latest({ bad }) {
    return [...this.#versions]
      .filter(([key, versions]) => !this.deleted.has(key) && versions.at(-1).includes(BAD) === bad)
      .map(([key, versions]) => [key, versions.length - 1]);
  }

  /** Promises 1 and 2: the words are one sound version of each file, whole, exact and once. Gives those versions. */
  versionsIn(words, where) {
    const versions = Object.fromEntries(words.map((word) => [word.split(' ')[0], Number(word.split(' ')[1])]));
    assert(!words.includes(BAD), `${where} has rows of a file that should be held`);
    const expected = Object.entries(versions).flatMap(([key, version]) => this.rowsOf(key, version));
    assert.deepEqual(words.toSorted(), expected.sort(), `${where} does not hold each row once`);
    return versions;
  }
}
