import Box from '@cloudscape-design/components/box';
import Button from '@cloudscape-design/components/button';
import Checkbox from '@cloudscape-design/components/checkbox';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { useState } from 'react';
import { count } from '#core/count.ts';
import { call } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { Dialog } from '../ui/confirm.tsx';
import { ListTable } from '../ui/list-table.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Row } from '../ui/page.tsx';

interface RecommendDialogProps {
  table: string;
  partitions?: string;
  rules: string;
  onAdded(rules: string): void;
  onClose(): void;
}

export function RecommendDialog({ table, partitions, rules, onAdded, onClose }: RecommendDialogProps) {
  const query = useCall('recommendRules', { table, partitions }, { staleTime: 'static', gcTime: 0 });
  const [declined, decline] = useState<ReadonlySet<string>>(new Set());
  const proposed = query.data?.rules ?? [];
  const added = proposed.filter((rule) => !declined.has(rule));
  const add = async () => {
    if (added.length === 0) throw new Error('Pick at least one rule.');
    onAdded((await call('addRules', { rules, added })).rules);
  };
  const pick = (rule: string, isPicked: boolean) =>
    decline(new Set(isPicked ? [...declined].filter((other) => other !== rule) : [...declined, rule]));
  const cell = ({ rule }: { rule: string }) => (
    <Checkbox checked={!declined.has(rule)} onChange={({ detail }) => pick(rule, detail.checked)}>
      <code className="prose">{rule}</code>
    </Checkbox>
  );
  return (
    <Dialog
      title={`Rules for ${table}`}
      action={`Add ${count(added.length, 'rule')}`}
      size="large"
      onConfirm={add}
      onClose={onClose}
    >
      <Loaded query={query}>
        {({ notes }) => (
          <SpaceBetween size="s">
            <Box>
              {['The table passes each of these today. Keep those that should always hold.', ...notes].join(' ')}
            </Box>
            <Row>
              <Button onClick={() => decline(new Set())}>Pick all</Button>
              <Button onClick={() => decline(new Set(proposed))}>Pick none</Button>
            </Row>
            <ListTable
              untitled
              variant="embedded"
              title="Recommended rules"
              items={proposed.map((rule) => ({ rule }))}
              columns={[{ header: 'Rule', cell }]}
              textOf={({ rule }) => rule}
              pageSize={12}
            />
          </SpaceBetween>
        )}
      </Loaded>
    </Dialog>
  );
}
