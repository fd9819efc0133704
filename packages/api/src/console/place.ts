import { z } from 'zod';
import { operation } from './operation.ts';

export const placeOperations = {
  describePlace: operation(z.object({}), async (_, { place }) => place),
};
