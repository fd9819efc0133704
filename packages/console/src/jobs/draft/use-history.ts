import { useCallback, useState } from 'react';

const MOST_STEPS = 200;

interface History<State> {
  past: State[];
  present: State;
  future: State[];
  typingIn?: string;
}

/** State with undo and redo. Changes in a row that name the same `typingIn` are one step. */
export function useHistory<State>(first: State) {
  const [history, setHistory] = useState<History<State>>({ past: [], present: first, future: [] });
  const change = useCallback(
    (next: (present: State) => State, typingIn?: string) =>
      setHistory(({ past, present, typingIn: before }) => ({
        past: typingIn !== undefined && typingIn === before ? past : [...past, present].slice(-MOST_STEPS),
        present: next(present),
        future: [],
        typingIn,
      })),
    [],
  );
  const { past, present, future } = history;
  const [previous, following] = [past.at(-1), future[0]];
  return {
    present,
    change,
    undo: previous && (() => setHistory({ past: past.slice(0, -1), present: previous, future: [present, ...future] })),
    redo: following && (() => setHistory({ past: [...past, present], present: following, future: future.slice(1) })),
  };
}
