import type { JobNode } from '#core/graph/job-nodes.ts';
import type { ColumnType } from '#core/schema/types.ts';
import type { Sql } from '../values/expressions.ts';
import { compileNode } from './nodes/compile-node.ts';
import type { Plan, Relation } from './plan.ts';
import type { Binder, DataAccess, RejectingStep } from './scope.ts';
import { textReaders } from './types/read-text.ts';

export interface CompiledNode {
  /** A target's rows are its one output. */
  outputs: Relation[];
  rejecting: RejectingStep[];
}

/** A graph being turned into a plan, one node at a time, upstream first. */
export class CompiledGraph {
  readonly nodes = new Map<string, CompiledNode>();
  /** By the names that nodes read them by. */
  readonly outputs = new Map<string, Relation>();

  /** The statements that defined what the plan calls. */
  readonly definitions = new Set<Sql>();

  constructor(
    private readonly plan: Plan,
    private readonly binder: Binder,
    private readonly data: DataAccess,
  ) {}

  async add(name: string, node: JobNode): Promise<void> {
    const rejecting: RejectingStep[] = [];
    const result = await compileNode(node, {
      ...this.binder,
      name,
      data: this.data,
      input: (output) => this.output(output),
      add: (select, shape) => this.plan.add(name, select, shape),
      rejects: (step) => rejecting.push(step),
      prepareCasts: (type) => this.prepareCasts(type),
    });
    for (const { type } of rejecting.flatMap(({ losses }) => losses)) await this.prepareCasts(type);
    const outputs = result instanceof Map ? result : new Map([[name, result]]);
    for (const [output, rows] of outputs) this.outputs.set(output, rows);
    this.nodes.set(name, { outputs: [...outputs.values()], rejecting });
  }

  output(name: string): Relation {
    const rows = this.outputs.get(name);
    if (!rows) throw new Error(`${name} was read before it was compiled.`);
    return rows;
  }

  private async prepareCasts(type: ColumnType): Promise<void> {
    for (const definition of textReaders(type)) {
      if (!this.definitions.has(definition)) await this.binder.connection.run(definition);
      this.definitions.add(definition);
    }
  }
}
