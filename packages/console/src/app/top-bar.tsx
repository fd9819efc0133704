import TopNavigation from '@cloudscape-design/components/top-navigation';
import { useCall } from '../api/hooks.ts';
import logo from './logo.svg';
import { hrefOf, paths } from './paths.ts';
import { useTheme } from './theme.tsx';

export function TopBar() {
  const { theme, choose } = useTheme();
  const other = theme === 'dark' ? 'light' : 'dark';
  const place = useCall('describePlace', {}, { staleTime: 'static' }).data;
  const title = place ? `Mastic · ${place.kind === 'stage' ? 'stage ' : ''}${place.name}` : 'Mastic';
  return (
    <div id="top-bar">
      <TopNavigation
        identity={{ href: hrefOf(paths.home), title, logo: { src: logo, alt: '' } }}
        utilities={[{ type: 'button', text: `Use ${other} mode`, onClick: () => choose(other) }]}
      />
    </div>
  );
}
