export const classifiersOperations = {};
