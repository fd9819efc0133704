import { z } from 'zod';
import { plainName } from '#core/schema/names.ts';
import type { SensitiveType } from '#core/sensitive/policy.ts';
import { converter, inert, oneInput, refuse } from './conversion.ts';

const ENTITY_TYPES = new Map<string, SensitiveType>([
  ['EMAIL', 'email'],
  ['PHONE_NUMBER', 'phone'],
  ['CREDIT_CARD', 'card'],
  ['USA_SSN', 'ssn'],
  ['IP_ADDRESS', 'ip'],
]);

const typeOf = (entity: string): SensitiveType =>
  ENTITY_TYPES.get(entity) ??
  refuse(`Mastic does not find ${entity}. It finds ${[...ENTITY_TYPES.keys()].join(', ')}.`);

export const PIIDetection = converter(
  {
    Inputs: oneInput,
    PiiType: z.string(),
    EntityTypesToDetect: z.array(z.string()),
    OutputColumnName: z.string().default('DetectedEntities'),
    ThresholdFraction: z.number().optional(),
    MaskValue: z.string().optional(),
    RedactText: z.string().optional(),
    // Mastic looks at every row.
    SampleFraction: inert,
  },
  (node, job) => {
    const mask = {
      kind: 'mask',
      input: job.input(node.Inputs[0]),
      find: node.EntityTypesToDetect.map(typeOf),
    } as const;
    if (node.PiiType === 'RowAudit') {
      job.note(`${node.OutputColumnName} lists the types found in each column, without their positions.`);
      return job.add({ ...mask, action: 'report', report: plainName(node.OutputColumnName) });
    }
    if (node.PiiType !== 'RowMasking' && node.PiiType !== 'ColumnMasking') {
      refuse(`Mastic's mask node has no equivalent of ${node.PiiType}. Use RowMasking, ColumnMasking or RowAudit.`);
    }
    const masking = { ...mask, redactWith: node.RedactText ?? node.MaskValue };
    return job.add(
      node.PiiType === 'RowMasking' ? masking : { ...masking, per: 'column', threshold: node.ThresholdFraction },
    );
  },
);
