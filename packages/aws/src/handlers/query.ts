import type { EvaluateRequest, RecommendRequest } from '#core/quality/table-work.ts';
import { evaluate, type PreviewCall, preview, type QueryCall, query, recommend } from '../lambda/data-work.ts';
import { defineHandler } from '../lambda/define-handler.ts';

type Call = QueryCall | PreviewCall | { evaluate: EvaluateRequest } | { recommend: RecommendRequest };

export const handler = defineHandler(async (event: Call, invocation) => {
  if ('evaluate' in event) return evaluate(event.evaluate, invocation);
  if ('recommend' in event) return recommend(event.recommend, invocation);
  return 'previewKey' in event ? preview(event, invocation) : query(event, invocation);
});
