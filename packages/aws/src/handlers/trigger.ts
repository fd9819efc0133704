import type { EventBridgeEvent } from 'aws-lambda';
import type { EventType, MasticEvent } from '#core/events/event.ts';
import { handleEvent } from '#core/triggers/handle-event.ts';
import { defineHandler } from '../lambda/define-handler.ts';

export const handler = defineHandler(async (event: EventBridgeEvent<EventType, MasticEvent['detail']>, { lake }) => {
  await handleEvent(lake, { type: event['detail-type'], detail: event.detail } as MasticEvent);
  await lake.store.flushEvents();
});
