import { useNavigate, useSearchParams } from 'react-router';

/** State that lives in the address, so that a link or a reload keeps it. The default is left out. */
export function useUrlState(name: string, byDefault = ''): [string, (value: string) => void] {
  const [fields] = useSearchParams();
  const navigate = useNavigate();
  const set = (value: string) => {
    // From the address itself, so that two changes in one event both hold.
    const next = new URLSearchParams(location.search);
    if (value === byDefault) next.delete(name);
    else next.set(name, value);
    navigate({ search: `?${next}` }, { replace: true, preventScrollReset: true, flushSync: true });
  };
  return [fields.get(name) ?? byDefault, set];
}
