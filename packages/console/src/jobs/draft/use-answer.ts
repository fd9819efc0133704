import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { call, type Input, type OperationName, type Output } from '../../api/call.ts';

export const PAUSE_MS = 200;

/** The value as it was when it last stopped changing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/**
 * Asks about something that is being edited, unless there is no input. A new input cancels the last question, and the
 * last answer stays, with the input that it is about, until the next one comes.
 */
export function useAnswer<Name extends OperationName>(
  name: Name,
  input: Input<Name> | undefined,
  askAgainIn?: (answer: Output<Name>) => number | false,
) {
  return useQuery({
    // As text, because the order of a job's fields matters and a key's does not.
    queryKey: [name, JSON.stringify(input)],
    queryFn: async ({ signal }) => {
      const asked = input as Input<Name>;
      return { asked, answer: await call(name, asked, signal) };
    },
    enabled: input !== undefined,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    refetchOnWindowFocus: false,
    refetchInterval: ({ state }) => state.data && askAgainIn?.(state.data.answer),
    gcTime: 0,
  });
}
