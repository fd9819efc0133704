import { now, randomId } from '../ids.ts';
import type { EventDetails, EventType, MasticEvent } from './event.ts';

export const newEvent = <Type extends EventType>(type: Type, detail: EventDetails[Type]): MasticEvent =>
  ({ type, detail: { version: 1, id: randomId(), time: now(), ...detail } }) as MasticEvent;
