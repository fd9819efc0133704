import { tagOperations } from './glue/tags.ts';
import type { Service } from './protocol/service.ts';

const glue: Service = {
  name: 'Glue',
  target: 'AWSGlue',
  errors: { invalid: 'InvalidInputException', internal: 'InternalServiceException' },
  groups: {
    Tags: tagOperations,
  },
};

export const SERVICES = [glue];
