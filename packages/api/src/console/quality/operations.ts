export const qualityOperations = {};
