import { count } from '../count.ts';
import { duration } from '../quantities.ts';
import type { Action, Batch, When } from './trigger.ts';

export function describeWhen(when: When): string {
  switch (when.kind) {
    case 'demand':
      return 'on demand';
    case 'schedule':
      return when.schedule;
    case 'after': {
      const conditions = when.conditions.map(({ name, states }) => `${name} ${states.join('/')}`);
      return `after ${conditions.join(when.match === 'all' ? ' and ' : ' or ')}`;
    }
    case 'table':
      return `on ${when.table}${describeBatch(when.batch, 'file')}`;
    case 'event':
      return `on ${JSON.stringify(when.pattern)}${describeBatch(when.batch, 'event')}`;
  }
}

function describeBatch({ size, windowMs }: Batch, noun: string): string {
  return size === 1 ? '' : ` (${size ? `${count(size, noun)} or ` : ''}${duration(windowMs)})`;
}

export function describeAction({ name, arguments: values }: Action): string {
  const pairs = Object.entries(values).map(([argument, value]) => `${argument}=${value}`);
  return pairs.length > 0 ? `${name} (${pairs.join(', ')})` : name;
}
