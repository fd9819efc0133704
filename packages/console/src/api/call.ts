import type { Operations } from '#api/console/operations.ts';

export type OperationName = keyof Operations;
export type Input<Name extends OperationName> = Parameters<Operations[Name]>[0];
export type Output<Name extends OperationName> = Awaited<ReturnType<Operations[Name]>>;

export const apiUrl = (path: string): string => new URL(`api/${path}`, document.baseURI).href;

/** Throws a refusal as an error with the API's name for it, such as `EntityNotFoundException`. */
export async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(apiUrl(path), init).catch((cause) => {
    if (init.signal?.aborted) throw cause;
    throw new Error('`mastic dev` does not answer. Start it again, and open the address that it prints.', { cause });
  });
  if (response.ok) return response;
  const refusal: { __type: string; Message: string } = await response.json();
  throw Object.assign(new Error(refusal.Message), { name: refusal.__type });
}

export async function call<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Output<Name>> {
  const headers = { 'content-type': 'application/json' };
  return (await request(name, { method: 'POST', headers, body: JSON.stringify(input), signal })).json();
}
