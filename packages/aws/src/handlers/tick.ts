import { tick } from '#core/triggers/tick.ts';
import { defineHandler } from '../lambda/define-handler.ts';
import { sendHints } from '../lambda/hint-queue.ts';

export const handler = defineHandler(async (_event: unknown, { lake, config }) => {
  await tick(lake, (hints) => sendHints(config.queueUrl, hints));
});
