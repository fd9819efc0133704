import type { CheckRequest } from '#core/ports/quality-engine.ts';
import type { Evaluation } from '#core/quality/evaluation.ts';
import { compileRuleset, evaluate } from './evaluate.ts';
import { withTables } from './with-tables.ts';

export const checkRows = (request: CheckRequest): Promise<Evaluation> =>
  withTables(request, request.references, async (tables) => {
    const subject = { ...request, ...tables };
    return evaluate(subject, await compileRuleset(subject));
  });
