import Button from '@cloudscape-design/components/button';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { call } from '../api/call.ts';
import { refresh } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { ActButton } from '../definitions/act-button.tsx';
import { TextField } from '../definitions/fields.tsx';
import { Dialog } from '../ui/confirm.tsx';

interface StartProps {
  name: string;
  enabled: boolean;
  /** With their defaults. */
  properties: Record<string, string>;
}

/** Asks for the run's properties first, if the workflow has any. */
export function StartButton({ name, enabled, properties }: StartProps) {
  const navigate = useNavigate();
  const [asked, setAsked] = useState<StartProps['properties']>();
  const start = async () => {
    const { run } = await call('startWorkflow', { name, properties: asked ?? {} }).finally(refresh);
    await navigate(paths.workflowRun(name, run));
  };
  if (!enabled || Object.keys(properties).length === 0) {
    return (
      <ActButton primary act={start} hindrance={!enabled && 'Its first trigger is disabled.'}>
        Start run
      </ActButton>
    );
  }
  return (
    <>
      <Button variant="primary" onClick={() => setAsked(properties)}>
        Start run
      </Button>
      {asked && (
        <Dialog title={`Start ${name}`} action="Start" onConfirm={start} onClose={() => setAsked(undefined)}>
          <SpaceBetween size="s">
            {Object.entries(asked).map(([property, value]) => (
              <TextField
                key={property}
                label={property}
                value={value}
                onChange={(typed = '') => setAsked({ ...asked, [property]: typed })}
              />
            ))}
          </SpaceBetween>
        </Dialog>
      )}
    </>
  );
}
