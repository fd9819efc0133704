export const definitionsOperations = {};
