import { z } from 'zod';
import { checked, invalid } from './errors.ts';

export interface PageRequest {
  NextToken?: string;
  MaxResults?: number;
}

export interface Page<Item> {
  items: Item[];
  NextToken?: string;
}

const PREFIX = 'after:';

const tokenFor = (key: string): string => Buffer.from(PREFIX + key).toString('base64url');

/** The key of the last item that the client has. Keys, unlike offsets, stay right when it deletes as it goes. */
export function lastKeyOf({ NextToken }: PageRequest): string | undefined {
  if (!NextToken) return undefined;
  const text = Buffer.from(String(NextToken), 'base64url').toString();
  if (!text.startsWith(PREFIX)) throw invalid('NextToken is not one that this operation gave.');
  return text.slice(PREFIX.length);
}

export const pageSizeOf = ({ MaxResults }: PageRequest, most: number): number =>
  checked(z.int().min(1).max(most), MaxResults ?? most, 'MaxResults');

/** One page of items that are all at hand, in the order of their unique keys. */
export function pageOf<Item>(
  all: Item[],
  request: PageRequest,
  keyOf: (item: Item) => string,
  { most = 1000, descending = false } = {},
): Promise<Page<Item>> {
  const last = lastKeyOf(request);
  const precedes = (a: string, b: string) => (descending ? a > b : a < b);
  const rest = all.filter((item) => last === undefined || precedes(last, keyOf(item)));
  rest.sort((a, b) => (precedes(keyOf(a), keyOf(b)) ? -1 : 1));
  return takePage(rest, request, keyOf, most);
}

/** One page of items that already start after `lastKeyOf(request)`, as a scan of the store can. */
export async function takePage<Item>(
  rest: Iterable<Item> | AsyncIterable<Item>,
  request: PageRequest,
  keyOf: (item: Item) => string,
  most = 1000,
): Promise<Page<Item>> {
  const size = pageSizeOf(request, most);
  const items: Item[] = [];
  for await (const item of rest) {
    const last = items[size - 1];
    if (last !== undefined) return { items, NextToken: tokenFor(keyOf(last)) };
    items.push(item);
  }
  return { items };
}
