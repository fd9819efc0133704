import { useReactFlow, type XYPosition } from '@xyflow/react';
import { useEffect, useMemo, useState } from 'react';
import { layOut } from '../../ui/lay-out.ts';
import type { Arrow, Positions } from './draw-graph.ts';
import { BOX_SIZE } from './node-box.tsx';

export const FIT = { maxZoom: 1, padding: '16px' } as const;

/** Boxes are laid out by themselves, and fitted to the view. Those placed by hand stay until one comes that is not. */
export function usePositions(names: string[], arrows: Arrow[]) {
  const { fitView } = useReactFlow();
  // As text, so that a change within a node moves nothing.
  const shape = JSON.stringify([names, arrows.map(({ source, target }) => ({ from: source, to: target }))]);
  const laidOut = useMemo(() => {
    const [ids, links] = JSON.parse(shape);
    // Dagre puts what it is given last on top.
    return layOut(ids.toReversed(), links.toReversed(), BOX_SIZE, 'LR');
  }, [shape]);
  const [byHand, setByHand] = useState<Positions>();
  const positions = byHand && names.every((name) => byHand.has(name)) ? byHand : laidOut;
  useEffect(() => {
    if (positions === laidOut) void fitView(FIT);
  }, [positions, laidOut, fitView]);
  return {
    positions,
    place: (name: string, at: XYPosition) => setByHand(new Map([...positions, [name, at]])),
    tidy() {
      setByHand(undefined);
      void fitView(FIT);
    },
  };
}
