import { useBeforeUnload, useBlocker } from 'react-router';
import { Dialog } from './confirm.tsx';

/** Asks before a page with unsaved work is left, unless the navigation's state says that it `isSettled`. */
export function LeaveWarning({ isOn }: { isOn: boolean }) {
  const { state, proceed, reset } = useBlocker(
    ({ currentLocation, nextLocation, historyAction }) =>
      isOn &&
      nextLocation.pathname !== currentLocation.pathname &&
      !(historyAction === 'REPLACE' && nextLocation.state?.isSettled),
  );
  useBeforeUnload((event) => isOn && event.preventDefault());
  return (
    state === 'blocked' && (
      <Dialog title="Leave without saving?" action="Leave" onConfirm={async () => proceed()} onClose={reset}>
        Your changes will be lost.
      </Dialog>
    )
  );
}
