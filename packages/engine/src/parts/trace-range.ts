import type { InputFile } from '#core/ports/engine.ts';
import type { Part } from '#core/ports/part-engine.ts';
import { countLineBreaks } from '../formats/content/lines.ts';
import type { Passage, RangeReport } from './cuts.ts';
import { EndlessLine, endOfLine, type Lines, linesIn, transcoder } from './lines.ts';

/** What a format's lines do to the state of its parser. */
export interface LineRule {
  /** A line without this leaves the parser between records if it was. */
  mark: string;
  /** Whether a line without the mark also leaves it inside a record if it was. */
  needsMarkToEnd: boolean;
  /** Whether the parser is inside a record after the line. It is asked about lines in their order. */
  endsInside(line: string, inside: boolean): boolean;
}

/** Follows both states through the lines that start in a range. A range with a `line` is known to begin with one. */
export async function traceRange(file: InputFile, range: Part, rule: LineRule): Promise<RangeReport> {
  const report: RangeReport = { lines: 0, fromBetween: { endsInside: false }, fromInside: { endsInside: true } };
  const transcode = transcoder(file.settings.encoding);
  const step = (line: string, inside: boolean) => rule.endsInside(transcode(line), inside);
  try {
    for await (const lines of linesIn(file, range, range.line !== undefined)) {
      follow([report.fromBetween, report.fromInside], lines, report.lines, { ...rule, endsInside: step });
      report.lines += countLineBreaks(lines.text);
    }
    return report;
  } catch (error) {
    if (error instanceof EndlessLine) return { ...report, endless: true };
    throw error;
  }
}

function follow(passages: Passage[], { text, offset }: Lines, linesBefore: number, rule: LineRule): void {
  for (let start = 0; start < text.length; ) {
    for (const passage of passages.filter(({ cut, endsInside }) => !cut && !endsInside)) {
      passage.cut = { offset: offset + start, linesBefore: linesBefore + countLineBreaks(text.slice(0, start)) };
    }
    const inside = passages.filter(({ endsInside }) => endsInside);
    if (inside.length === 0 || rule.needsMarkToEnd) start = startOfMarkedLine(text, start, rule.mark);
    if (start === text.length) return;

    const end = endOfLine(text, start) ?? text.length;
    const line = text.slice(start, end);
    const afterInside = inside.length > 0 && rule.endsInside(line, true);
    const afterBetween = inside.length < passages.length && rule.endsInside(line, false);
    for (const passage of passages) passage.endsInside = passage.endsInside ? afterInside : afterBetween;
    start = end;
  }
}

function startOfMarkedLine(text: string, from: number, mark: string): number {
  let at = mark ? text.indexOf(mark, from) : -1;
  if (at < 0) return text.length;
  while (at > from && text[at - 1] !== '\n' && text[at - 1] !== '\r') at--;
  return at;
}
