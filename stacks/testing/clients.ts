// Only the tests use these clients, so they are installed with the deploy tools.
export { CloudWatchLogs } from '@aws-sdk/client-cloudwatch-logs';
export { IAM } from '@aws-sdk/client-iam';
