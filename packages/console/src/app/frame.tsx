import './frame.css';
import AppLayout from '@cloudscape-design/components/app-layout';
import Flashbar from '@cloudscape-design/components/flashbar';
import { useState } from 'react';
import { Outlet, ScrollRestoration, useMatches } from 'react-router';
import { NotifyContext, useNotifications } from '../ui/notify.tsx';
import { useFollowLinks } from './follow-links.ts';
import { Navigation } from './navigation.tsx';
import { TopBar } from './top-bar.tsx';

export function Frame() {
  useFollowLinks();
  const { items, notify } = useNotifications();
  // The menu makes way for a page that needs the whole width, and what the user chooses there is kept apart.
  const width = useMatches().some(({ handle }) => Object(handle).isWide) ? 'wide' : 'usual';
  const [isMenuOpen, setMenuOpen] = useState({ usual: true, wide: false });
  return (
    <NotifyContext value={notify}>
      <TopBar />
      <div id="notifications">
        <Flashbar items={items} />
      </div>
      <AppLayout
        headerSelector="#top-bar"
        navigation={<Navigation />}
        navigationOpen={isMenuOpen[width]}
        onNavigationChange={({ detail }) => setMenuOpen({ ...isMenuOpen, [width]: detail.open })}
        navigationWidth={200}
        maxContentWidth={Number.MAX_VALUE}
        toolsHide
        content={<Outlet />}
        ariaLabels={{ navigation: 'Pages', navigationClose: 'Close the menu', navigationToggle: 'Open the menu' }}
      />
      <ScrollRestoration getKey={({ pathname }) => pathname} />
    </NotifyContext>
  );
}
