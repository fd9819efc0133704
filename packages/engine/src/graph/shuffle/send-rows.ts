import type { JobNode } from '#core/graph/job-nodes.ts';
import type { Pipeline, Send, SentRows } from '#core/ports/pipeline.ts';
import { blame } from '../run/failures.ts';
import type { Session } from '../run/session.ts';
import { fieldsOf } from '../steps.ts';
import { outgoingRows } from './outgoing-rows.ts';
import { writePieces } from './write-pieces.ts';

/** Writes the rows that nodes in other tasks will read. */
export async function sendRows(session: Session, { sends }: Pipeline): Promise<SentRows[]> {
  const sent: SentRows[] = [];
  for (const send of sends) sent.push(await sendTo(session, send).catch(blame(send.node)));
  return sent;
}

async function sendTo(session: Session, send: Send): Promise<SentRows> {
  const { node, edge } = send;
  const input = session.rowsFor(send);
  const outgoing = await outgoingRows(session, session.request.nodes[node] as JobNode, send, input);
  const { path, pieces, count } = await writePieces(session, outgoing, send);
  session.noteCount(outgoing.rows, count);
  const shape = { columns: fieldsOf(input.columns), isTraced: input.isTraced, stored: fieldsOf(outgoing.stored) };
  return { node, edge, shape, hasCountedValues: outgoing.hasCountedValues, path, pieces };
}
