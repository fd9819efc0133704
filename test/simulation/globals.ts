// As `stand-ins.ts`, for what is not imported.
import { clock } from './clock.ts';

class SimulatedDate extends globalThis.Date {
  constructor(...given) {
    super(...(given.length > 0 ? given : [clock.now]));
  }

  static now = () => clock.now;
  static [Symbol.hasInstance] = (value) => value instanceof globalThis.Date;
}

export const setTimeout = (ring, ms) => clock.after(ms, ring);
export const clearTimeout = clock.cancel;
export const performance = { now: () => clock.now };
const { random } = clock;

export { random as 'Math.random', SimulatedDate as Date };
