export const catalogOperations = {};
