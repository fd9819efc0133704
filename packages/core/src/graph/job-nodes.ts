import { z } from 'zod';
import { SourceNode, TargetNode } from './endpoints.ts';

export const JobNode = z.discriminatedUnion('kind', [SourceNode, TargetNode]);
export type JobNode = z.infer<typeof JobNode>;

export type JobNodes = Record<string, JobNode>;
