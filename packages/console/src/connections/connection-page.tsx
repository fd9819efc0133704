import Alert from '@cloudscape-design/components/alert';
import Button from '@cloudscape-design/components/button';
import type { Output } from '../api/call.ts';
import { useAction, useCall } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { DefinitionYaml, DetailPage, Links, Summary } from '../definitions/definition-pages.tsx';
import { Owner } from '../definitions/owner.tsx';
import { useName } from '../definitions/use-history.tsx';
import { Failure, Loaded } from '../ui/loaded.tsx';
import { SERVER_NAMES } from './connections-page.tsx';

function factsOf(connection: Output<'describeConnection'>) {
  const { resolved, crawlers } = connection;
  return {
    Kind: resolved && SERVER_NAMES[resolved.kind],
    Address: resolved?.address,
    ...(resolved && 'tls' in resolved && { User: resolved.user, Secret: resolved.secret, TLS: resolved.tls }),
    Crawlers: <Links names={crawlers} to={paths.crawler} />,
    'Defined in': <Owner opened={connection} />,
  };
}

export function ConnectionPage() {
  const name = useName();
  const query = useCall('describeConnection', { name });
  const test = useAction('testConnection');
  const button = query.data?.resolved && (
    <Button variant="primary" loading={test.isPending} onClick={() => test.mutate({ name })}>
      Test connection
    </Button>
  );
  return (
    <DetailPage kind="connection" name={name} opened={query.data} actions={button}>
      {test.error && <Failure error={test.error} />}
      {test.data && (
        <div role="status">
          <Alert type="success">The connection works: {test.data.server}.</Alert>
        </div>
      )}
      <Loaded query={query}>
        {(connection) => (
          <Summary facts={factsOf(connection)}>
            {connection.definition && <DefinitionYaml opened={connection} />}
          </Summary>
        )}
      </Loaded>
    </DetailPage>
  );
}
