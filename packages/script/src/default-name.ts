/** Sources and targets are named for their data, so that a step added before them leaves their bookmarks alone. */
export function defaultName(node: { kind: string } & Record<string, unknown>): string {
  if (node.kind === 'function') return String(node.op);
  const place = node.table ?? node.path ?? node.location;
  if (typeof place !== 'string') return node.kind;
  const name = place
    .replace(/^(s3:\/\/|curated\.)/, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .replaceAll(' ', '_');
  const last = [...name].slice(-50).join('') || node.kind;
  return node.kind === 'target' ? `to_${last}` : last;
}
