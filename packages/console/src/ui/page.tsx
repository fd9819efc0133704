import BreadcrumbGroup from '@cloudscape-design/components/breadcrumb-group';
import Header from '@cloudscape-design/components/header';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { type ReactNode, useEffect } from 'react';
import { useLocation } from 'react-router';
import { hrefOf } from '../app/paths.ts';

const TITLE_ID = 'page-title';

export interface PageProps {
  title: string;
  description?: ReactNode;
  /** The pages above this one, outermost first. */
  parents?: [title: string, path: string][];
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, description, parents, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Mastic`;
  }, [title]);
  useEffect(focusTitle, [useLocation().pathname]);
  const crumbs = parents?.map(([text, path]) => ({ text, href: hrefOf(path) }));
  return (
    <SpaceBetween size="m">
      <div>
        {crumbs && <BreadcrumbGroup ariaLabel="Breadcrumbs" items={[...crumbs, { text: title, href: '' }]} />}
        <Header variant="h1" description={description} actions={actions && <Row>{actions}</Row>}>
          <span id={TITLE_ID} tabIndex={-1}>
            {title}
          </span>
        </Header>
      </div>
      {children}
    </SpaceBetween>
  );
}

/** Unless a field or a button has the focus, lets the keyboard and a screen reader go on from the page's title. */
export function focusTitle(): void {
  if (document.activeElement?.matches('body, a')) document.getElementById(TITLE_ID)?.focus({ preventScroll: true });
}

/** Buttons and the like, side by side. */
export const Row = ({ children }: { children: ReactNode }) => (
  <div style={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 8 }}>{children}</div>
);
