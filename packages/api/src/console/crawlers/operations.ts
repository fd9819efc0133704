export const crawlersOperations = {};
