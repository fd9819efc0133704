export const triggersOperations = {};
