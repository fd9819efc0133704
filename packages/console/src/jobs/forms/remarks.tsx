import Alert from '@cloudscape-design/components/alert';
import type { Remark } from '#api/console/jobs/draft.ts';
import { Message } from '../../ui/message.tsx';

const LOOKS = { error: 'error', unfinished: 'warning', note: 'info' } as const;

/** Remarks that have no field to stand under, in one box for each level. */
export const Remarks = ({ remarks }: { remarks: Remark[] }) =>
  Object.entries(LOOKS).map(([level, type]) => {
    const messages = remarks.filter((remark) => remark.level === level).map(({ message }) => message);
    return (
      messages.length > 0 && (
        <Alert key={level} type={type}>
          <Message text={messages.join('\n')} />
        </Alert>
      )
    );
  });
