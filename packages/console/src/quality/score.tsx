import StatusIndicator from '@cloudscape-design/components/status-indicator';
import type { Output } from '../api/call.ts';

export type ResultSummary = Output<'listQualityResults'>[number];

export const Score = ({ result: { passed, total } }: { result: Pick<ResultSummary, 'passed' | 'total'> }) => (
  <StatusIndicator type={passed === total ? 'success' : 'error'}>
    {passed} of {total} passed
  </StatusIndicator>
);
