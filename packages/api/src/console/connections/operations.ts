import { z } from 'zod';
import { addressOf, allConnections } from '#core/connections/connection.ts';
import { listDefinitions } from '#core/definitions/read-definitions.ts';
import { Named } from '../definitions/inputs.ts';
import { operation } from '../operation.ts';

export const connectionsOperations = {
  /** One that the Glue API stored and Mastic cannot use has no `resolved`. */
  listConnections: operation(z.object({}), async (_, { lake }) => {
    const [stored, crawlers] = await Promise.all([allConnections(lake), listDefinitions(lake, 'crawler')]);
    return (await listDefinitions(lake, 'connection')).map((opened) => {
      const connection = stored.find(({ name }) => name === opened.name);
      return {
        ...opened,
        resolved: connection && { ...connection, address: addressOf(connection) },
        crawlers: crawlers.filter(({ definition }) => definition?.connection === opened.name).map(({ name }) => name),
      };
    });
  }),

  /** Logs in from where jobs would: on a stage, that is Lambda. */
  testConnection: operation(Named, async ({ name }, { lake }) => {
    const { server } = await lake.connections.inspect({ connection: name });
    return { server };
  }),
};
