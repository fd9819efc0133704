import type { Connections } from '#core/ports/connections.ts';

/** Each driver is loaded when it is first used. */
export const openDatabase: Connections['open'] = async (connection, loginFor) => {
  if (connection.kind === 'dynamodb') return (await import('./dynamodb/dynamodb.ts')).openDynamoDb(connection);
  const login = await loginFor(connection);
  const { openServer } = await import('./sql/open-server.ts');
  return openServer(connection, login);
};
