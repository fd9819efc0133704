import type { FlashbarProps } from '@cloudscape-design/components/flashbar';
import { createContext, type ReactNode, use, useMemo, useState } from 'react';
import { messageOf } from '#core/errors.ts';

const SUCCESS_MS = 6000;

interface Notify {
  /** Goes away by itself. */
  success(message: ReactNode): void;
  /** Stays until it is dismissed. */
  error(error: unknown): void;
}

export const NotifyContext = createContext<Notify>({ success() {}, error() {} });

export const useNotify = (): Notify => use(NotifyContext);

export function useNotifications(): { items: FlashbarProps.MessageDefinition[]; notify: Notify } {
  const [items, setItems] = useState<FlashbarProps.MessageDefinition[]>([]);
  const notify = useMemo(() => {
    const show = (type: 'success' | 'error', message: ReactNode) => {
      const id = crypto.randomUUID();
      const onDismiss = () => setItems((shown) => shown.filter((item) => item.id !== id));
      const content = <span className="prose">{message}</span>;
      const ariaRole = type === 'error' ? 'alert' : 'status';
      setItems((shown) => [
        ...shown,
        { id, type, content, ariaRole, dismissible: true, dismissLabel: 'Dismiss', onDismiss },
      ]);
      return onDismiss;
    };
    return {
      success: (message: ReactNode) => void setTimeout(show('success', message), SUCCESS_MS),
      error: (error: unknown) => void show('error', messageOf(error)),
    };
  }, []);
  return { items, notify };
}
