import type { Readable } from 'node:stream';

const KEPT = { first: 100, last: 100, characters: 1000 };

/** The first and the last lines of any amount of output. */
export class CappedLog {
  readonly #first: string[] = [];
  readonly #last: string[] = [];
  #leftOut = 0;

  follow(stream: Readable): void {
    let unfinished = '';
    stream.setEncoding('utf8').on('data', (text: string) => {
      const lines = (unfinished + text).split('\n');
      unfinished = (lines.pop() ?? '').slice(0, KEPT.characters + 1);
      for (const line of lines) this.#add(line);
    });
    stream.on('close', () => unfinished && this.#add(unfinished));
  }

  lines(): string[] {
    return [...this.#first, ...(this.#leftOut ? [`… ${this.#leftOut} lines left out`] : []), ...this.#last];
  }

  #add(line: string): void {
    const kept = this.#first.length < KEPT.first ? this.#first : this.#last;
    kept.push(line.length > KEPT.characters ? `${line.slice(0, KEPT.characters)}…` : line);
    if (this.#last.length > KEPT.last) {
      this.#last.shift();
      this.#leftOut++;
    }
  }
}
