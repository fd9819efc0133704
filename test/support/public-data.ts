import { join } from 'node:path';

const folder = process.env.MASTIC_PUBLIC_DATA;

if (!folder && process.env.CI) throw new Error('Set MASTIC_PUBLIC_DATA to the folder of public test data.');

/** Use as `describe.skipIf(!publicData.present)('… (needs MASTIC_PUBLIC_DATA)', …)`. */
export const publicData = {
  present: Boolean(folder),
  path: (...parts) => join(folder ?? '', ...parts),
};
