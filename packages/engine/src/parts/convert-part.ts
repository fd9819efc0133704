import type { ConvertRequest, ConvertResult } from '#core/ports/engine.ts';
import type { ConvertPartRequest, PartConversion } from '#core/ports/part-engine.ts';
import type { Amendable } from '../load/open-input.ts';
import { type Facts, PART_READERS } from './facts.ts';

/** Hands `convert` the part as if it were the file. */
export async function convertPart(
  { file, part, facts, rejectedElsewhere, ...request }: ConvertPartRequest,
  convert: (request: ConvertRequest) => Promise<ConvertResult>,
): Promise<PartConversion> {
  const { format, known } = facts as Facts;
  const rejects = { misfits: 0, broken: 0 };
  const asPart: Amendable = {
    async open(options) {
      const { opened } = await PART_READERS[format].open(file, part, known, options);
      rejects.broken = opened.tally.broken.length;
      return opened;
    },
    part: {
      rowsBefore: part.groups?.rowsBefore ?? 0,
      rejectedInAll({ misfits, broken }) {
        rejects.misfits = misfits;
        return misfits + broken + rejectedElsewhere;
      },
    },
  };
  const {
    files: [conversion],
    ...paths
  } = await convert({ ...request, files: [{ ...file, ...asPart }] });
  if (!conversion || conversion.kind === 'missed') throw new Error(`A part of ${file.key} is not as it was studied.`);
  return { conversion, rejects, ...paths };
}
