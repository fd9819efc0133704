import { useReactFlow, type XYPosition } from '@xyflow/react';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { layOut } from '../../ui/lay-out.ts';
import type { Arrow, Positions } from './draw-graph.ts';
import { BOX_SIZE } from './node-box.tsx';

export const FIT = { maxZoom: 1, padding: '16px' } as const;

const READABLE_ZOOM = 0.6;

/**
 * Boxes are laid out by themselves, and the view shows all of them, or those around the selected one if they are too
 * many to read. Boxes that were placed by hand stay until one comes that was not.
 */
export function usePositions(names: string[], arrows: Arrow[], selected: string) {
  const { fitView, getZoom } = useReactFlow();
  // As text, so that a change within a node moves nothing.
  const shape = JSON.stringify([names, arrows.map(({ source, target }) => ({ from: source, to: target }))]);
  const laidOut = useMemo(() => {
    const [ids, links] = JSON.parse(shape);
    // Dagre puts what it is given last on top.
    return layOut(ids.toReversed(), links.toReversed(), BOX_SIZE, 'LR');
  }, [shape]);
  const [byHand, setByHand] = useState<Positions>();
  const positions = byHand && names.every((name) => byHand.has(name)) ? byHand : laidOut;
  const show = useEffectEvent(async () => {
    await fitView(FIT);
    if (getZoom() < READABLE_ZOOM) await fitView({ nodes: [{ id: selected }], maxZoom: READABLE_ZOOM });
  });
  useEffect(() => {
    if (positions === laidOut) void show();
  }, [positions, laidOut]);
  return {
    positions,
    place: (name: string, at: XYPosition) => setByHand(new Map([...positions, [name, at]])),
    tidy: () => (positions === laidOut ? void fitView(FIT) : setByHand(undefined)),
  };
}
