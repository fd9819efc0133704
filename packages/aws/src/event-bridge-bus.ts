import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { EVENT_SOURCE } from '#core/events/event.ts';
import type { EventBus } from '#core/ports/events.ts';
import { sendInBatches } from './batches.ts';
import { type Caller, clientSettings, rethrowExplained } from './client.ts';

export function createEventBridgeBus(busName: string, caller: Caller): EventBus {
  const client = new EventBridgeClient(clientSettings());
  return {
    publish: (events) =>
      sendInBatches(events, { size: 10, what: 'EventBridge PutEvents' }, async (batch) => {
        const Entries = batch.map(({ type, detail }) => ({
          EventBusName: busName,
          Source: EVENT_SOURCE,
          DetailType: type,
          Detail: JSON.stringify(detail),
        }));
        const answer = await client.send(new PutEventsCommand({ Entries })).catch(rethrowExplained(caller));
        return batch.filter((_, index) => !answer.Entries?.[index]?.EventId);
      }),
  };
}
