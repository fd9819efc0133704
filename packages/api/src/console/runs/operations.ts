export const runsOperations = {};
