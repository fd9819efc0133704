export const connectionsOperations = {};
