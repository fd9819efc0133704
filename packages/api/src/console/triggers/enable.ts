import { saveDefinition } from '#core/definitions/save-definition.ts';
import type { Context } from '../../context.ts';
import { triggers } from '../../glue/pipelines/triggers.ts';
import { conflict } from '../../protocol/errors.ts';
import { requireDefinition } from '../definitions/operations.ts';

export async function enableTrigger(
  { name, revision, enabled }: { name: string; revision: string; enabled: boolean },
  context: Context,
): Promise<void> {
  const stale = conflict(`Someone has changed trigger ${name} meanwhile. Look at it again first.`);
  const opened = await requireDefinition(context.lake, 'trigger', name);
  if (opened.revision !== revision) throw stale;

  // Through Glue's own state, so that its clients can still start and stop the trigger.
  const { made } = (await triggers.named(context, name)) ?? {};
  if (made && made.input.Type !== 'ON_DEMAND') {
    const State = enabled ? 'ACTIVATED' : 'DEACTIVATED';
    return triggers.update(context, made.input.Name, (trigger) => ({ ...trigger, State }));
  }
  const definition = { ...opened.definition, enabled };
  const { outcome } = await saveDefinition(context, { kind: 'trigger', name, revision, definition });
  if (outcome === 'conflict') throw stale;
}
