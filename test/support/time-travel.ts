import { onTestFinished, vi } from 'vitest';

/** Moves this process's clock on, until the test ends. Files keep the times that they were really written at. */
export function daysPass(days) {
  const later = Date.now() + days * 24 * 3_600_000;
  vi.useRealTimers();
  vi.useFakeTimers({ toFake: ['Date'], now: later, shouldAdvanceTime: true, advanceTimeDelta: 1 });
  onTestFinished(() => vi.useRealTimers());
}
