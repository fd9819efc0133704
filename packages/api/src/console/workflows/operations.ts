export const workflowsOperations = {};
