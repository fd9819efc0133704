/*
 * An INT96 timestamp is 8 bytes of nanoseconds into the day and 4 of Julian day, little-endian. Relabelled as an
 * INTERVAL, DuckDB reads those 12 bytes as three 32-bit numbers: months, days and milliseconds.
 */

const JULIAN_DAY_OF_1970 = 2_440_588;
const MICROS_PER_DAY = 86_400_000_000;
/** The days from 1970 that a 64-bit count of nanoseconds can reach. */
const NANOSECOND_DAYS = 106_750;

const nanosOfDay = (raw: string) => `(day(${raw}) * 4294967296 + ((12 * year(${raw}) + month(${raw})) & 4294967295))`;

const julianDay = (raw: string) => `(3600000 * hour(${raw}) + 60000 * minute(${raw}) + millisecond(${raw}))`;

const daysSince1970 = (raw: string) => `(${julianDay(raw)} - ${JULIAN_DAY_OF_1970})`;

export const hasNanoseconds = (raw: string): string => `${nanosOfDay(raw)} % 1000 <> 0`;

export const outsideNanosecondRange = (raw: string): string => `abs(${daysSince1970(raw)}) > ${NANOSECOND_DAYS}`;

export const int96AsNanos = (raw: string): string =>
  `make_timestamp_ns(${daysSince1970(raw)} * ${MICROS_PER_DAY}000 + ${nanosOfDay(raw)})`;

/** Spark's arithmetic overflows in the far future, which shows as a negative day and is undone by wrapping round. */
export function int96AsMicros(raw: string): string {
  const micros = (days: string) => `${days} * ${MICROS_PER_DAY} + ${nanosOfDay(raw)} // 1000`;
  const signed = micros(`(${daysSince1970(raw)} - ${2n ** 32n})::HUGEINT`);
  const wrapped = `((${signed} + ${3n * 2n ** 63n}) % ${2n ** 64n} - ${2n ** 63n})::BIGINT`;
  return `make_timestamp(CASE WHEN ${julianDay(raw)} < ${2 ** 31} THEN ${micros(daysSince1970(raw))} ELSE ${wrapped} END)`;
}
