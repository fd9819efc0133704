/** The emulated stack's task budget, so small that modest inputs are divided. */
export const TEST_TASK_BYTES = 128 * 1024;
