import Tabs, { type TabsProps } from '@cloudscape-design/components/tabs';
import { useUrlState } from './url-state.ts';

/** Tabs whose choice is in the address. Only the chosen one is rendered. */
export function UrlTabs({ field = 'tab', ...props }: Omit<TabsProps, 'activeTabId' | 'onChange'> & { field?: string }) {
  const first = props.tabs[0]?.id;
  const [chosen, choose] = useUrlState(field, first);
  const active = props.tabs.some(({ id }) => id === chosen) ? chosen : first;
  return <Tabs {...props} activeTabId={active} onChange={({ detail }) => choose(detail.activeTabId)} />;
}
