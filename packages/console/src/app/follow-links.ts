import { useEffect } from 'react';
import { useNavigate } from 'react-router';
import { BASE_PATH } from './paths.ts';

/** Cloudscape renders plain anchors. This makes every one that leads to a page change it without a reload. */
export function useFollowLinks(): void {
  const navigate = useNavigate();
  useEffect(() => {
    const follow = (event: MouseEvent) => {
      const link = event.target instanceof Element ? event.target.closest<HTMLAnchorElement>('a[href]') : null;
      const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
      if (!link || modified || event.defaultPrevented || link.target || link.hasAttribute('download')) return;
      const root = `${location.origin}${BASE_PATH}`;
      if (!link.href.startsWith(`${root}/`) || link.href.startsWith(`${root}/api/`)) return;
      event.preventDefault();
      navigate(link.href.slice(root.length));
    };
    document.addEventListener('click', follow);
    return () => document.removeEventListener('click', follow);
  }, [navigate]);
}
