import { take } from '../formats/content/chunks.ts';
import { Fingerprint, HASHED_BYTES } from '../formats/content/fingerprint.ts';

export type Checksum = Pick<Fingerprint, 'checksum' | 'length'>;

export async function checksumOf(chunks: AsyncIterable<Buffer>): Promise<Checksum> {
  const fingerprint = new Fingerprint();
  for await (const chunk of chunks) fingerprint.add(chunk);
  return { checksum: fingerprint.checksum, length: fingerprint.length };
}

/** The fingerprint that one pass over all the parts would give. Only the start of `bytes` is read. */
export async function joinedFingerprint(parts: Checksum[], bytes: AsyncIterable<Buffer>): Promise<string> {
  const whole = parts.reduce(joined, { checksum: 0, length: 0 });
  const fingerprint = new Fingerprint();
  fingerprint.add((await take(bytes, Math.min(HASHED_BYTES, whole.length))).bytes);
  return Object.assign(fingerprint, whole).digest();
}

// A CRC-32 is a polynomial over GF(2), with the constant term in its highest bit.
const POLYNOMIAL = 0xedb88320;
const ONE = 0x80000000;
const X_TO_THE_8 = ONE >>> 8;

/** As zlib's `crc32_combine`: each byte that follows multiplies the first checksum by x^8. */
function joined(first: Checksum, second: Checksum): Checksum {
  let shifted = first.checksum;
  let power = X_TO_THE_8;
  for (let bytes = second.length; bytes > 0; bytes = Math.floor(bytes / 2)) {
    if (bytes % 2 === 1) shifted = multiply(shifted, power);
    power = multiply(power, power);
  }
  return { checksum: (shifted ^ second.checksum) >>> 0, length: first.length + second.length };
}

function multiply(a: number, b: number): number {
  let product = 0;
  let term = b;
  for (let bit = ONE; bit > 0; bit >>>= 1) {
    if (a & bit) product ^= term;
    term = term & 1 ? (term >>> 1) ^ POLYNOMIAL : term >>> 1;
  }
  return product >>> 0;
}
