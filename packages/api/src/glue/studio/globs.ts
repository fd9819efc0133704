/**
 * One of Glue's exclude patterns as Mastic writes it. In Glue `**` crosses folders wherever it stands, and a pattern
 * with no `/` is for the top folder alone.
 */
export function excludeOf(pattern: string): string {
  const crossing = pattern.replace(/\*\*(?=[^/])/g, '**/*').replace(/(?<=[^/])\*\*(?=\/|$)/g, '{*,*/**}');
  return crossing.includes('/') ? crossing : `./${crossing}`;
}
