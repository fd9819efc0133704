import { messageOf } from '#core/errors.ts';
import { randomId } from '#core/ids.ts';
import { runFolder } from '#core/layout.ts';
import type { Objects } from '#core/ports/objects.ts';
import type { RunRef } from '#core/ports/runner.ts';
import { describeLambdaFailure } from '../failure-reasons.ts';
import { defineHandler, type Invocation, ReportableError } from './define-handler.ts';
import { safeMessage } from './telemetry.ts';

/** What a state's Catch hands on. */
export interface CaughtError {
  Error: string;
  Cause?: string;
}

const failurePrefix = (run: RunRef): string => `${runFolder(run.runId)}failure-`;

/**
 * A step of a run. A failure's message can quote a value, so it goes to the run's folder in the lake, and the
 * execution's history gets only its key.
 */
export function defineStep<Event extends { run: RunRef }, Result>(
  step: (event: Event, invocation: Invocation) => Promise<Result>,
) {
  return defineHandler(async (event: Event, invocation) => {
    const { lake, telemetry } = invocation;
    try {
      const result = await step(event, invocation);
      telemetry.note('Step done', { ...event.run });
      return result;
    } catch (error) {
      telemetry.failure('Step failed', error, { ...event.run });
      const key = failurePrefix(event.run) + randomId();
      const stored = lake.objects.put(key, Buffer.from(messageOf(error)));
      throw new ReportableError(
        error,
        await stored.then(
          () => key,
          () => safeMessage(error),
        ),
      );
    }
  });
}

/** The reason to record for a step that failed for good. */
export async function reasonOf(objects: Objects, run: RunRef, caught: CaughtError): Promise<string> {
  const message = errorMessageIn(caught.Cause ?? '');
  const stored = message.startsWith(failurePrefix(run)) ? await objects.get(message) : undefined;
  return stored ? Buffer.from(stored).toString() : describeLambdaFailure('A step of the run', caught.Error, message);
}

/** The cause is JSON when the function's runtime reported it, and plain text when Lambda itself did. */
function errorMessageIn(cause: string): string {
  try {
    return String(JSON.parse(cause).errorMessage ?? cause);
  } catch {
    return cause;
  }
}
