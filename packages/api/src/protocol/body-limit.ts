import { bodyLimit } from 'hono/body-limit';
import { errorResponse } from './dispatch.ts';
import { ApiError } from './errors.ts';

const MOST_BODY_MB = 10;

export const limitBody = bodyLimit({
  maxSize: MOST_BODY_MB * 2 ** 20,
  onError: () =>
    errorResponse(new ApiError('RequestEntityTooLargeException', `A request may be ${MOST_BODY_MB} MB at most.`, 413)),
});
