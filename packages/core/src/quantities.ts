const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

/** "512 B", "1.5 kB", "798 MB". */
export function bytes(size: number): string {
  let scaled = size;
  let unit = 0;
  for (; Math.round(scaled) >= 1000 && unit < BYTE_UNITS.length - 1; unit++) scaled /= 1000;
  return `${scaled.toFixed(unit > 0 && scaled < 9.95 ? 1 : 0)} ${BYTE_UNITS[unit]}`;
}

/** "40 ms", "6.2 s", "2 min 5 s", "1 h 30 min". */
export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
