import { Graph, layout } from '@dagrejs/dagre';

export interface Size {
  width: number;
  height: number;
}

/** The top left corner of each box, with every arrow running the same way. */
export function layOut(
  ids: string[],
  arrows: { from: string; to: string }[],
  size: Size,
  direction: 'LR' | 'TB',
): Map<string, { x: number; y: number }> {
  // By number, because dagre keeps nodes in plain objects, where a name like `constructor` is taken.
  const numbers = new Map(ids.map((id, n) => [id, String(n)]));
  const graph = new Graph().setGraph({ rankdir: direction, nodesep: 24, ranksep: 56 });
  for (const number of numbers.values()) graph.setNode(number, { ...size });
  for (const arrow of arrows) {
    const [from, to] = [numbers.get(arrow.from), numbers.get(arrow.to)];
    if (from && to) graph.setEdge(from, to, {});
  }
  layout(graph);
  return new Map(
    [...numbers].map(([id, number]) => {
      const { x, y } = graph.node(number);
      return [id, { x: x - size.width / 2, y: y - size.height / 2 }];
    }),
  );
}
