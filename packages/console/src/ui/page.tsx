import BreadcrumbGroup from '@cloudscape-design/components/breadcrumb-group';
import Header from '@cloudscape-design/components/header';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { type ReactNode, useEffect } from 'react';
import { hrefOf } from '../app/paths.ts';

interface PageProps {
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
  const crumbs = parents?.map(([text, path]) => ({ text, href: hrefOf(path) }));
  return (
    <SpaceBetween size="m">
      <div>
        {crumbs && <BreadcrumbGroup ariaLabel="Breadcrumbs" items={[...crumbs, { text: title, href: '' }]} />}
        <Header variant="h1" description={description} actions={actions && <Row>{actions}</Row>}>
          {title}
        </Header>
      </div>
      {children}
    </SpaceBetween>
  );
}

/** Buttons and the like, side by side. */
export const Row = ({ children }: { children: ReactNode }) => (
  <div style={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 8 }}>{children}</div>
);
