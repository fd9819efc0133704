import { QueryClient, type UseQueryOptions, useMutation, useQuery } from '@tanstack/react-query';
import { call, type Input, type OperationName, type Output } from './call.ts';

// The server is on this machine, so being offline is no reason to wait, and a refusal would only come again.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

type CallOptions<Data> = Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'>;

/** Reads something. An answer that nobody waits for any more is cancelled. */
export function useCall<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  options?: CallOptions<Output<Name>>,
) {
  return useQuery({ queryKey: [name, input], queryFn: ({ signal }) => call(name, input, signal), ...options });
}

/** Reads again what is on show, but for costly answers: those are asked for with `staleTime: 'static'`. */
export const refresh = (): void => void queryClient.invalidateQueries();

/** Changes something, and then refreshes the page's data. */
export function useAction<Name extends OperationName>(name: Name) {
  return useMutation({ mutationFn: (input: Input<Name>) => call(name, input), onSettled: refresh });
}
