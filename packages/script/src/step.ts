import type { JobNode } from '#core/graph/job-nodes.ts';

export type UserFunction = (row: never, context: never) => unknown;

/** A node that has no name yet, and so refers to its inputs themselves. */
export class Step {
  name?: string;
  /** Its stack says where the script made this step. */
  readonly site = new Error();

  constructor(
    readonly inputs: Output[],
    /** The node, given the names of `inputs` and its own. Lists may still be single names: validation settles that. */
    readonly node: (inputs: string[], name: string) => { kind: JobNode['kind'] } & Record<string, unknown>,
    readonly userFunction?: UserFunction,
  ) {}
}

export interface Output {
  step: Step;
  route?: string;
}
