import { bytes } from '#core/quantities.ts';
import { formatCount, None } from '../ui/format.tsx';

/** A table that is read where it lies has no amounts. */
export const Count = ({ of }: { of?: number }) => (of === undefined ? <None /> : formatCount(of));

export const Size = ({ of }: { of?: number }) =>
  of === undefined ? <None /> : <span className="unbroken">{bytes(of)}</span>;
