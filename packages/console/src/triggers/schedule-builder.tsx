import Box from '@cloudscape-design/components/box';
import FormField from '@cloudscape-design/components/form-field';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { keepPreviousData } from '@tanstack/react-query';
import { useState } from 'react';
import { readSchedule, type Schedule, WEEKDAYS, weekdayName, writeSchedule } from '#core/triggers/schedule-parts.ts';
import { useCall } from '../api/hooks.ts';
import { type Choice, ChoiceField, plainChoices } from '../definitions/choice-fields.tsx';
import { type Bound, CheckField, fieldsOf, NumberField, TextField } from '../definitions/fields.tsx';
import { SideBySide } from '../definitions/list-fields.tsx';
import { Failure } from '../ui/loaded.tsx';
import { Row } from '../ui/page.tsx';
import { NextTimes } from './next-times.tsx';

const REPEATS: Choice<Schedule['repeats']>[] = [
  { value: 'interval', label: 'At an interval' },
  { value: 'hourly', label: 'Hourly' },
  { value: 'daily', label: 'Daily' },
  { value: 'weekly', label: 'Weekly' },
  { value: 'monthly', label: 'Monthly' },
  { value: 'expression', label: 'By an expression' },
];

const UNITS = ['minute', 'hour', 'day'].map((value) => ({ value, label: `${value}s` }));

const DAYS = [...plainChoices(Array.from({ length: 31 }, (_, n) => String(n + 1))), { value: 'L', label: 'The last' }];

export function ScheduleBuilder({ value, onChange }: Bound<string>) {
  const [typed, setTyped] = useState(() => readSchedule(value));
  // Fields keep what was typed, such as an empty hour, for as long as it is what the value says.
  const schedule = writeSchedule(typed) === value ? typed : readSchedule(value);
  const field = fieldsOf({
    value: schedule,
    onChange(next: Schedule) {
      setTyped({ ...next, expression: writeSchedule(next) });
      onChange(writeSchedule(next));
    },
  });
  const { repeats } = schedule;
  const isTimed = repeats === 'daily' || repeats === 'weekly' || repeats === 'monthly';
  return (
    <SpaceBetween size="m">
      <SideBySide>
        <ChoiceField label="Repeats" choices={REPEATS} {...field('repeats')} />
        {repeats === 'interval' && <NumberField label="Every" {...field('every')} />}
        {repeats === 'interval' && <ChoiceField label="Unit" choices={UNITS} {...field('unit')} />}
        {repeats === 'monthly' && <ChoiceField label="Day" choices={DAYS} {...field('day')} />}
        {isTimed && <NumberField label="Hour (UTC)" {...field('hour')} />}
        {(isTimed || repeats === 'hourly') && <NumberField label="Minute" {...field('minute')} />}
        {repeats === 'expression' && (
          <TextField label="Expression" placeholder="cron(0 8-17 ? * MON-FRI *)" {...field('expression')} />
        )}
      </SideBySide>
      {repeats === 'weekly' && <Weekdays {...field('weekdays')} />}
      <Preview schedule={value} />
    </SpaceBetween>
  );
}

const Weekdays = ({ value, onChange }: Bound<string[]>) => (
  <FormField label="Days (UTC)" errorText={value.length === 0 && 'Choose at least one.'}>
    <Row>
      {WEEKDAYS.map((day) => (
        <CheckField
          key={day}
          label={weekdayName(day)}
          value={value.includes(day)}
          onChange={(on) => onChange(on ? [...value, day] : value.filter((other) => other !== day))}
        />
      ))}
    </Row>
  </FormField>
);

function Preview({ schedule }: { schedule: string }) {
  const { data, error } = useCall('previewSchedule', { schedule }, { placeholderData: keepPreviousData });
  return (
    <div aria-live="polite">
      <Box variant="awsui-key-label">
        Next times of <Box variant="code">{schedule}</Box>
      </Box>
      <Failure error={error} />
      {data?.problem ? <Box color="text-status-error">{data.problem}</Box> : data && <NextTimes times={data.times} />}
      {schedule.startsWith('rate(') && <Box variant="small">An interval fires as soon as it is saved.</Box>}
    </div>
  );
}
