import { RE2JS } from 're2js';
import { unique } from '../collections.ts';
import { anyCandidate, type Detector, detectorsOf, expressionOf } from './detectors.ts';
import { REDACTED, type Search } from './policy.ts';

const compiled = new Map<string, RE2JS>();

function regex(pattern: string): RE2JS {
  const known = compiled.get(pattern) ?? RE2JS.compile(pattern);
  compiled.set(pattern, known);
  return known;
}

/** Each digit, doubled and with the digits of that added up. */
export const LUHN_DOUBLES = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];

const CHECKSUMS = {
  luhn: (digits: string) =>
    [...digits]
      .reverse()
      .reduce((total, digit, at) => total + (at % 2 ? (LUHN_DOUBLES[Number(digit)] ?? 0) : Number(digit)), 0) %
      10 ===
    0,
  mod97: (iban: string) =>
    BigInt([...iban.slice(4), ...iban.slice(0, 4)].map((sign) => Number.parseInt(sign, 36)).join('')) % 97n === 1n,
};

function isGenuine({ exact, unless, checksum }: Detector, match: string): boolean {
  const compact = match.replace(/[ -]/g, '');
  if (!match || (exact && !regex(exact).matches(compact)) || (unless && regex(unless).matches(compact))) return false;
  return !checksum || CHECKSUMS[checksum](compact);
}

/** For names, messages and the catalog's examples. Rows are searched by the engine, with the same detectors in SQL. */
export function scanText(search: Search, text: string, name?: string): { redacted: string; types: string[] } {
  const detectors = detectorsOf(search, name);
  const types: string[] = [];
  let redacted = text;
  for (const detector of regex(anyCandidate(detectors)).matcher(text).find() ? detectors : []) {
    const matcher = regex(expressionOf(detector)).matcher(redacted);
    let [kept, from] = ['', 0];
    while (matcher.find()) {
      if (!isGenuine(detector, matcher.group(2) ?? '')) continue;
      kept += redacted.slice(from, matcher.start(2)) + REDACTED;
      from = matcher.end(2);
      types.push(detector.type);
    }
    redacted = kept + redacted.slice(from);
  }
  return { redacted, types: unique(types) };
}
