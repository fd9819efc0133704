/** Lower case, with one `_` for each run of spaces and punctuation. Letters and digits of any script are kept. */
export function plainName(written: string): string {
  return written
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, ' ')
    .trim()
    .replaceAll(' ', '_');
}
