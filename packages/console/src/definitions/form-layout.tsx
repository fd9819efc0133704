import './definitions.css';
import Button from '@cloudscape-design/components/button';
import Container from '@cloudscape-design/components/container';
import Form from '@cloudscape-design/components/form';
import Header from '@cloudscape-design/components/header';
import SpaceBetween from '@cloudscape-design/components/space-between';
import type { ReactNode } from 'react';
import { hrefOf } from '../app/paths.ts';
import { Failure } from '../ui/loaded.tsx';
import { Row } from '../ui/page.tsx';

interface SubmittedProps {
  action: string;
  /** Where Cancel leads. */
  back: string;
  onSubmit(): void;
  isPending: boolean;
  error: unknown;
  children: ReactNode;
}

/** A form's parts, with its error and its buttons below them. */
export function Submitted({ action, back, onSubmit, isPending, error, children }: SubmittedProps) {
  const buttons = (
    <Row>
      <Button variant="link" href={hrefOf(back)}>
        Cancel
      </Button>
      <Button variant="primary" loading={isPending}>
        {action}
      </Button>
    </Row>
  );
  return (
    <form
      className="definition-form"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Form actions={buttons}>
        <SpaceBetween size="m">
          {children}
          {Boolean(error) && <Failure error={error} />}
        </SpaceBetween>
      </Form>
    </form>
  );
}

export const Part = ({ title, children }: { title?: string; children: ReactNode }) => (
  <Container header={title && <Header>{title}</Header>}>
    <SpaceBetween size="m">{children}</SpaceBetween>
  </Container>
);
