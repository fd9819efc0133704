import './profile.css';
import Box from '@cloudscape-design/components/box';
import type { CSSProperties } from 'react';
import type { ColumnProfile } from '#api/console/catalog/profile-sql.ts';
import { count } from '#core/count.ts';
import { formatCount } from '../ui/format.tsx';

/** So that a bin with one row among millions can still be told from an empty one. */
const LOWEST_BAR = 0.06;

export function Profile({ rows, nulls, distinct, bins, commonest }: ColumnProfile) {
  return (
    <div className="profile">
      {bins && <Histogram bins={bins} />}
      {commonest?.map(({ value, rows: times }, n) => (
        <div key={n} className="pair share" style={{ '--share': `${(100 * times) / rows}%` } as CSSProperties}>
          <span title={value}>{value === '' ? '""' : value}</span>
          <span>{formatCount(times)}</span>
        </div>
      ))}
      <Box variant="small">{`${formatCount(distinct)} distinct, ${count(nulls, 'null')}`}</Box>
    </div>
  );
}

function Histogram({ bins }: { bins: NonNullable<ColumnProfile['bins']> }) {
  const most = Math.max(...bins.map(({ rows }) => rows));
  const captions = bins.map(({ from, to, rows }) =>
    rows > 0 ? `${from === to ? from : `${from} to ${to}`}: ${count(rows, 'row')}` : undefined,
  );
  const [least, greatest] = [bins[0]?.from ?? '', bins.at(-1)?.to ?? ''];
  return (
    <>
      <div className="bins" role="img" aria-label={captions.filter(Boolean).join('; ')}>
        {bins.map(({ rows }, n) => (
          <div key={n} title={captions[n]} style={{ height: `${rows && 100 * Math.max(rows / most, LOWEST_BAR)}%` }} />
        ))}
      </div>
      <div className="pair">
        <span title={least}>{least}</span>
        <span title={greatest}>{greatest}</span>
      </div>
    </>
  );
}
