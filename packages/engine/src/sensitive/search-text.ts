import { unique } from '#core/collections.ts';
import { anyCandidate, type Detector, expressionOf } from '#core/sensitive/detectors.ts';
import { LUHN_DOUBLES } from '#core/sensitive/scan-text.ts';
import { literal, literalList } from '../sql.ts';
import { firstOf, matches, replaced, type Sql } from '../values/expressions.ts';

// These are noncharacters, which Unicode keeps for a program's own use. Text that has one all the same is escaped.
const ESCAPE = '\uffff';
const ESCAPED = `${ESCAPE}\ufffe`;
const CUT = `${ESCAPE}\ufdef`;
const FIRST_TAG = 0xfdd0;

// No user's column has a space, so none can hide these names.
const [PIECE, PLACE, SIGN, TOTAL] = ['"a piece"', '"its place"', '"a sign"', '"so far"'];

const CHECKSUMS: Record<NonNullable<Detector['checksum']>, (text: Sql) => Sql> = {
  luhn(digits) {
    const value = `CASE WHEN ${PLACE} % 2 = 0 THEN [${LUHN_DOUBLES}][ascii(${SIGN}) - 47] ELSE ascii(${SIGN}) - 48 END`;
    return `list_sum(list_transform(string_split(reverse(${digits}), ''), lambda ${SIGN}, ${PLACE}: ${value})) % 10 = 0`;
  },
  mod97(iban) {
    const codes = `list_transform(string_split(upper(${iban}[5:] || ${iban}[:4]), ''), lambda ${SIGN}: ascii(${SIGN}))`;
    const next = `CASE WHEN ${SIGN} < 65 THEN ${TOTAL} * 10 + ${SIGN} - 48 ELSE ${TOTAL} * 100 + ${SIGN} - 55 END % 97`;
    return `list_reduce(${codes}, lambda ${TOTAL}, ${SIGN}: ${next}, 0) = 1`;
  },
};

/** Cuts the text around each candidate, so that every second piece is one, and joins it again. It names `text` once. */
function replaceOneKind(text: Sql, detector: Detector, replacement: Sql): Sql {
  const { exact, unless, checksum } = detector;
  const compact = `translate(${PIECE}, ' -', '')`;
  const piece = firstOf(
    [
      [`${PLACE} % 2 = 1 OR ${PIECE} = ''`, PIECE],
      exact !== undefined && [`NOT ${matches(compact, exact)}`, PIECE],
      unless !== undefined && [matches(compact, unless), PIECE],
      checksum && [`NOT (${CHECKSUMS[checksum](compact)})`, PIECE],
    ],
    replacement,
  );
  const pieces = `string_split(${replaced(text, expressionOf(detector), `\\1${CUT}\\2${CUT}`)}, ${literal(CUT)})`;
  return `list_aggregate(list_transform(${pieces}, lambda ${PIECE}, ${PLACE}: ${piece}), 'string_agg', '')`;
}

/** The text with each genuine match replaced. */
export function replaceMatches(text: Sql, detectors: Detector[], replace: (match: Sql, type: string) => Sql): Sql {
  if (detectors.length === 0) return text;
  const escaped = `replace(${text}, ${literal(ESCAPE)}, ${literal(ESCAPED)})`;
  const changed = detectors.reduce(
    (left, detector) => replaceOneKind(left, detector, replace(PIECE, detector.type)),
    escaped,
  );
  const hasCandidate = `regexp_matches(${text}, ${literal(anyCandidate(detectors))})`;
  return firstOf([[hasCandidate, `replace(${changed}, ${literal(ESCAPED)}, ${literal(ESCAPE)})`]], text);
}

/** A list with the type of each match in the text. */
export function typesIn(text: Sql, detectors: Detector[]): Sql {
  const types = unique(detectors.map(({ type }) => type));
  if (types.length === 0) return '[]::VARCHAR[]';
  const tagOf = (at: number) => String.fromCharCode(FIRST_TAG + at);
  const anyTag = `[${tagOf(0)}-${tagOf(types.length - 1)}]`;
  const tagged = replaceMatches(text, detectors, (_, type) => literal(tagOf(types.indexOf(type))));
  return `list_transform(regexp_extract_all(${tagged}, ${literal(anyTag)}), lambda ${SIGN}: ${literalList(types)}[unicode(${SIGN}) - ${FIRST_TAG - 1}])`;
}
