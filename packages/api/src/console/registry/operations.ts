export const registryOperations = {};
