import './frame.css';
import AppLayout from '@cloudscape-design/components/app-layout';
import Flashbar from '@cloudscape-design/components/flashbar';
import { Outlet, ScrollRestoration } from 'react-router';
import { NotifyContext, useNotifications } from '../ui/notify.tsx';
import { useFollowLinks } from './follow-links.ts';
import { Navigation } from './navigation.tsx';
import { TopBar } from './top-bar.tsx';

export function Frame() {
  useFollowLinks();
  const { items, notify } = useNotifications();
  return (
    <NotifyContext value={notify}>
      <TopBar />
      <AppLayout
        headerSelector="#top-bar"
        navigation={<Navigation />}
        navigationWidth={200}
        maxContentWidth={Number.MAX_VALUE}
        toolsHide
        notifications={<Flashbar items={items} />}
        stickyNotifications
        content={<Outlet />}
        ariaLabels={{ navigation: 'Pages', navigationClose: 'Close the menu', navigationToggle: 'Open the menu' }}
      />
      <ScrollRestoration getKey={({ pathname }) => pathname} />
    </NotifyContext>
  );
}
