import { useCall } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { DefinitionYaml, DetailPage, Links, Summary } from '../definitions/definition-pages.tsx';
import { Owner } from '../definitions/owner.tsx';
import { useName } from '../definitions/use-history.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { ANY_FILE, FORMAT_NAMES } from './classifiers-page.tsx';

export function ClassifierPage() {
  const name = useName();
  const query = useCall('describeClassifier', { name });
  return (
    <DetailPage kind="classifier" name={name} opened={query.data}>
      <Loaded query={query}>
        {(classifier) => (
          <Summary
            facts={{
              Format: classifier.definition && FORMAT_NAMES[classifier.definition.kind],
              Files: classifier.definition?.files ?? ANY_FILE,
              Crawlers: <Links names={classifier.crawlers} to={paths.crawler} />,
              'Defined in': <Owner opened={classifier} />,
            }}
          >
            <DefinitionYaml opened={classifier} />
          </Summary>
        )}
      </Loaded>
    </DetailPage>
  );
}
