import pLimit from 'p-limit';

const REQUESTS_AT_ONCE = 16;

/** Maps over store requests, a few at a time. It lets every call end before it throws, so none outlives the caller. */
export async function concurrently<T, Result>(items: T[], call: (item: T) => Promise<Result>): Promise<Result[]> {
  const limit = pLimit(REQUESTS_AT_ONCE);
  const calls = items.map((item) => limit(call, item));
  await Promise.allSettled(calls);
  return Promise.all(calls);
}
