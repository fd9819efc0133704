import { z } from 'zod';
import { listDefinitions } from '#core/definitions/read-definitions.ts';
import { operation } from '../operation.ts';

export const classifiersOperations = {
  listClassifiers: operation(z.object({}), async (_, { lake }) => {
    const crawlers = await listDefinitions(lake, 'crawler');
    return (await listDefinitions(lake, 'classifier')).map((opened) => ({
      ...opened,
      crawlers: crawlers
        .filter(({ definition }) => definition?.classifiers.includes(opened.name))
        .map(({ name }) => name),
    }));
  }),
};
