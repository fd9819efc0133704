import { z } from 'zod';
import { listDefinitions, type Opened } from '#core/definitions/read-definitions.ts';
import { Named } from '../definitions/inputs.ts';
import { requireDefinition } from '../definitions/operations.ts';
import { operation } from '../operation.ts';

const withUsers = (opened: Opened<'classifier'>, crawlers: Opened<'crawler'>[]) => ({
  ...opened,
  crawlers: crawlers.filter(({ definition }) => definition?.classifiers.includes(opened.name)).map(({ name }) => name),
});

export const classifiersOperations = {
  listClassifiers: operation(z.object({}), async (_, { lake }) => {
    const crawlers = await listDefinitions(lake, 'crawler');
    return (await listDefinitions(lake, 'classifier')).map((opened) => withUsers(opened, crawlers));
  }),

  describeClassifier: operation(Named, async ({ name }, { lake }) =>
    withUsers(await requireDefinition(lake, 'classifier', name), await listDefinitions(lake, 'crawler')),
  ),
};
