export const jobsOperations = {};
