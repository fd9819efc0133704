import { installDeployTools } from '../../../scripts/aws/deploy-tools.ts';
import { installMiniStack } from '../../../scripts/aws/ministack.ts';
import { hasPython } from './python.ts';

/** Vitest's global set-up: test files run side by side, and must not install the same thing at once. */
export function setup() {
  installDeployTools();
  if (hasPython && !process.env.MASTIC_TEST_ENDPOINT) installMiniStack();
}
