import { DATES, inferType, profileOfType } from '#core/schema/infer-type.ts';
import { mergeProfiles } from '#core/schema/merge-profiles.ts';
import { type DecimalMark, has, markOf, type Profile, TRAITS, type Trait, withTraits } from '#core/schema/profile.ts';
import type { CellSettings } from '#core/schema/schema.ts';
import type { OpenedFile } from '../formats/reader.ts';
import type { Sighting } from './count-traits.ts';
import type { Leaf, RawScalar } from './leaves.ts';

type Origin = Pick<OpenedFile, 'format' | 'separator' | 'hasTypedNumbers'>;

/** The profile of each of a file's leaves, from its sightings. */
export function profileLeaves(leaves: Leaf[], sightings: Sighting[], origin: Origin, cells: CellSettings): Profile[] {
  const byLeaf = leaves.map((): Sighting[] => []);
  for (const sighting of sightings) byLeaf[sighting.leaf]?.push(sighting);
  const drafts = leaves.map((leaf, at) => draftOf(leaf.type, byLeaf[at] ?? []));
  const marked = drafts.filter((draft) => has(draft, 'point', 'comma') && inferType(draft).kind !== 'string');
  const elsewhere = markOf(...marked);
  return drafts.map((draft, at) => {
    if (has(draft, 'point') && has(draft, 'comma')) return withTraits(draft, 'text', 'varied');
    if (!has(draft, 'loneDot', 'loneComma')) return draft;
    const mark = markOf(draft) ?? markFor(draft, origin, cells, elsewhere);
    return mark ? profileOf((byLeaf[at] ?? []).map((sighting) => withMark(sighting, mark))) : draft;
  });
}

/** What `1.234` or `1,234` means in a column whose other cells do not say. */
function markFor(
  draft: Profile,
  { format, separator, hasTypedNumbers }: Origin,
  { decimalMark }: CellSettings,
  elsewhere: DecimalMark | undefined,
): DecimalMark | undefined {
  const isDotsAlone = !has(draft, 'loneComma');
  if (format === 'xlsx' && isDotsAlone && !hasTypedNumbers) return 'point';
  if (decimalMark) return decimalMark === ',' ? 'comma' : 'point';
  // A sheet's own numbers all have a point, so they say nothing of how its text was typed.
  if (hasTypedNumbers) return elsewhere === 'comma' ? elsewhere : undefined;
  // Between commas, "1,2" is as likely a list as a number, so it cannot speak for dots in other columns.
  if (separator === ',') return elsewhere === 'comma' && !has(draft, 'loneDot') ? 'comma' : 'point';
  return elsewhere ?? (isDotsAlone && separator !== ';' ? 'point' : undefined);
}

function withMark(sighting: Sighting, mark: DecimalMark): Sighting {
  const { traits, digits: [whole = 0] = [] } = sighting;
  if (!traits.includes('loneDot') && !traits.includes('loneComma')) return sighting;
  const others = traits.filter((trait) => trait !== 'loneDot' && trait !== 'loneComma');
  return traits.includes(mark === 'point' ? 'loneDot' : 'loneComma')
    ? { ...sighting, traits: ['fraction', mark, ...others] }
    : { ...sighting, traits: ['integer', mark, 'untidy'], digits: [whole + 3, 0, 0] };
}

function draftOf(type: RawScalar, sightings: Sighting[]): Profile {
  if (type.kind === 'text') return profileOf(sightings);
  if (type.kind === 'json') return profileOf(sightings.map(asJson));
  const declared = profileOfType(type.type);
  if (type.type.kind !== 'bigint') return sightings.length > 0 ? withTraits(declared, 'far') : declared;
  return mergeProfiles(withTraits({ ...declared, digits: [16, 0, 0] }, 'loose'), profileOf(sightings));
}

/** A JSON string is text unless it is a date or stands for no value, and a JSON number has no choice of marks. */
function asJson(sighting: Sighting): Sighting {
  if (sighting.isQuoted) {
    const isKept = sighting.traits.some((trait) => [...DATES, 'compactDate', 'missing'].includes(trait));
    return isKept ? sighting : { ...sighting, traits: ['text'], digits: undefined };
  }
  const { traits, ...rest } = withMark(sighting, 'point');
  return { ...rest, traits: traits.map((trait) => (trait === 'point' ? 'native' : trait)) };
}

const QUALIFIERS = TRAITS.slice(TRAITS.indexOf('point'));

function profileOf(sightings: Sighting[]): Profile {
  return sightings.reduce((profile: Profile, { traits, example, isVaried, digits }) => {
    const all: Trait[] = isVaried && traits.includes('text') ? [...traits, 'varied'] : traits;
    const seen: Profile['seen'] = {};
    for (const trait of all) seen[trait] = QUALIFIERS.includes(trait) ? '' : example;
    const isLone = traits.includes('loneDot') || traits.includes('loneComma');
    // Until its mark is known, a number has the digits of both readings.
    return mergeProfiles(profile, { seen, ...(digits && { digits: isLone ? [digits[0] + 3, 3, 3] : digits }) });
  }, {});
}
