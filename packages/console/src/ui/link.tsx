import CloudscapeLink from '@cloudscape-design/components/link';
import type { ReactNode } from 'react';
import { hrefOf } from '../app/paths.ts';

/** `to` is one of `paths`. */
export const Link = ({ to, children }: { to: string; children: ReactNode }) => (
  <CloudscapeLink href={hrefOf(to)}>{children}</CloudscapeLink>
);
