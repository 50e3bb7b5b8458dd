import { diffArrays } from "diff";
import type { Position, Range } from "./protocol";

// Both leave out white space, so that indenting and line endings are no change.
const LINES = /\S(?:.*\S)?/g;
const TOKENS = /[\p{L}\p{N}_$]+|\S/gu;
// A diff takes the square of this in time.
const MAX_CHANGES = 2000;

/** A part of a text, which starts at an offset in it. */
interface Piece {
  text: string;
  start: number;
}

/** Where a range of one text stands in a later version of it. What was deleted leaves an empty range. */
export function relocated(range: Range, before: string, after: string): Range {
  if (before === after) return range;
  const wanted = slice(before, offsetAt(before, range.start), offsetAt(before, range.end));
  const whole = (text: string) => ({ text, start: 0 });
  // Lines come first, since single tokens are much alike. A diff would take a moved line for a deleted one.
  const lines = uniqueLine(wanted, before, after) ?? counterparts(wanted, whole(before), whole(after), LINES);
  const [, found] = (lines && counterparts(wanted, ...lines, TOKENS)) ?? lines ?? [];
  if (!found) return { start: range.start, end: range.start };
  const start = positionAt(after, found.start);
  return { start, end: wanted.text ? positionAt(after, endOf(found)) : start };
}

/** The line that holds `wanted`, in both versions, if each has it exactly once. */
function uniqueLine(wanted: Piece, before: string, after: string): [Piece, Piece] | undefined {
  const [olds, news] = [split({ text: before, start: 0 }, LINES), split({ text: after, start: 0 }, LINES)];
  const line = olds.find((each) => each.start <= wanted.start && endOf(wanted) <= endOf(each));
  const copies = (lines: Piece[]) => lines.filter((each) => each.text === line?.text);
  const [moved, ...others] = copies(news);
  return line && moved && others.length === 0 && copies(olds).length === 1 ? [line, moved] : undefined;
}

/** The pieces of `before` that hold `wanted`, widened over any change that they touch, and what became of them. */
function counterparts(
  wanted: Piece,
  before: Piece,
  after: Piece,
  pattern: RegExp,
): [Piece, Piece] | undefined {
  const [olds, news] = [split(before, pattern), split(after, pattern)];
  const pairs = unchanged(olds, news);
  if (!pairs) return undefined;
  const reached = olds.findIndex((piece) => endOf(piece) > wanted.start);
  const first = reached < 0 ? olds.length : reached;
  const last = Math.max(
    first,
    olds.findLastIndex((piece) => piece.start < endOf(wanted)),
  );
  // A changed piece reaches as far as its unchanged neighbours.
  const [oldFrom, newFrom] = pairs.findLast(([old]) => old <= first) ?? [-1, -1];
  const [oldTo, newTo] = pairs.find(([old]) => old >= last) ?? [olds.length, news.length];
  const [skipFrom, skipTo] = [oldFrom === first ? 0 : 1, oldTo === last ? 0 : 1];
  return [
    join(before, olds, oldFrom + skipFrom, oldTo - skipTo),
    join(after, news, newFrom + skipFrom, newTo - skipTo),
  ];
}

/** The indexes, old and new, of each piece that both versions have. */
function unchanged(olds: Piece[], news: Piece[]): [number, number][] | undefined {
  const texts = (pieces: Piece[]) => pieces.map((piece) => piece.text);
  let [old, fresh] = [0, 0];
  return diffArrays(texts(olds), texts(news), { maxEditLength: MAX_CHANGES })?.flatMap((change) => {
    const pairs = change.value.map((_, index): [number, number] => [old + index, fresh + index]);
    if (!change.added) old += change.count;
    if (!change.removed) fresh += change.count;
    return change.added || change.removed ? [] : pairs;
  });
}

function split({ text, start }: Piece, pattern: RegExp): Piece[] {
  return [...text.matchAll(pattern)].map((match) => ({ text: match[0], start: start + match.index }));
}

function join(whole: Piece, pieces: Piece[], first: number, last: number): Piece {
  const start = pieces[first]?.start ?? endOf(whole);
  const end = pieces[last] ? endOf(pieces[last]) : start;
  return { start, text: whole.text.slice(start - whole.start, end - whole.start) };
}

function slice(text: string, start: number, end: number): Piece {
  return { text: text.slice(start, end), start };
}

function endOf({ text, start }: Piece): number {
  return start + text.length;
}

function offsetAt(text: string, { line, character }: Position): number {
  return (lineStarts(text)[line] ?? text.length) + character;
}

function positionAt(text: string, offset: number): Position {
  const starts = lineStarts(text.slice(0, offset));
  return { line: starts.length - 1, character: offset - (starts.at(-1) ?? 0) };
}

function lineStarts(text: string): number[] {
  return [0, ...[...text.matchAll(/\r\n?|\n/g)].map((match) => match.index + match[0].length)];
}
