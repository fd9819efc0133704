import { type PreviewCall, preview, query } from '../lambda/data-work.ts';
import { defineHandler } from '../lambda/define-handler.ts';

export const handler = defineHandler(async (event: { sql: string } | PreviewCall, invocation) =>
  'previewKey' in event ? preview(event, invocation) : query(event.sql, invocation),
);
