import Button from '@cloudscape-design/components/button';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { refresh } from '../api/hooks.ts';
import { useNotify } from '../ui/notify.tsx';

interface ActButtonProps {
  act(): Promise<unknown>;
  primary?: boolean;
  /** Why it cannot be used now. */
  hindrance?: string | false;
  children: ReactNode;
}

/** Acts at once. A failure becomes a notification. */
export function ActButton({ act, primary, hindrance, children }: ActButtonProps) {
  const { mutate, isPending } = useMutation({ mutationFn: act, onError: useNotify().error, onSettled: refresh });
  return (
    <Button
      variant={primary ? 'primary' : 'normal'}
      loading={isPending}
      disabled={Boolean(hindrance)}
      disabledReason={hindrance || undefined}
      onClick={() => mutate()}
    >
      {children}
    </Button>
  );
}
