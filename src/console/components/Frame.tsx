import type { ReactElement } from 'react';
import { clip, fit, lineWidth, spread, textOf, type Line, type Styled } from '../terminal/line.ts';
import { innerSize, type FrameScene } from '../scene.ts';
import { Lines } from './Lines.tsx';

type Border = (text: string) => Styled;

/** A border with words in it. The words on the right are dropped before those on the left are cut. */
function rule(left: Line, right: Line, width: number, border: Border): Line {
  const spaced = (line: Line): Line => (lineWidth(line) > 0 ? [' ', ...line, ' '] : []);
  const start = spaced(clip(left, width - 2));
  return spread(
    start,
    lineWidth(start) + lineWidth(spaced(right)) <= width ? spaced(right) : [],
    width,
    border('─'),
  );
}

/** A pane or a dialog: a box, or on a small screen just a titled rule above its lines. */
export function Frame({ frame }: { readonly frame: FrameScene }): ReactElement {
  const { width, height, isBoxed, isFocused, title, status, note, lines, selected } = frame;
  const border: Border = (text) => ({ text, tone: isFocused ? 'focus' : 'border' });
  const inner = innerSize(width, height, isBoxed);
  const name = isFocused
    ? title.map((span) => (typeof span === 'string' ? { text: span, tone: 'key' as const } : span))
    : title;
  const body = Array.from({ length: inner.height }, (_, index): Line => {
    const line = fit(lines[index] ?? [], inner.width);
    const content: Line =
      index === selected ? [{ text: `▸${textOf(line)} `, tone: 'selection' }] : [' ', ...line, ' '];
    return isBoxed ? [border('│'), ...content, border('│')] : content;
  });
  const framed = isBoxed
    ? [
        [border('╭─'), ...rule(name, status, width - 4, border), border('─╮')],
        ...body,
        [border('╰─'), ...rule([], note, width - 4, border), border('─╯')],
      ]
    : [[border(isFocused ? '━' : '─'), ...rule(name, status, width - 2, border), ' '], ...body];
  return <Lines lines={framed.slice(0, height)} width={width} />;
}
