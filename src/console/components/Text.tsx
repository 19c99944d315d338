import chalk from 'chalk';
import { Text as InkText, Transform, type TextProps } from 'ink';
import { createContext, use, type ReactElement, type ReactNode } from 'react';
import { printable, printableLine } from '../../platform/sanitize.ts';
import type { TextStyle, Palette, Tone } from '../terminal/theme.ts';

// Ink colours through chalk, whose guess turns even bold off under CI. The theme already suits the terminal.
chalk.level = 3;

export const ThemeContext = createContext<Palette>({});

/** How the theme draws a tone, as props for Ink. */
export function useTone(tone: Tone | undefined): TextStyle | undefined {
  return tone && use(ThemeContext)[tone];
}

/** More than any screen is wide, so that a huge line costs no more than a long one. */
const LONGEST_LINE = 600;

function harmless(children: ReactNode, isOneLine: boolean): ReactNode {
  if (Array.isArray(children)) return children.map((child: ReactNode) => harmless(child, isOneLine));
  if (typeof children !== 'string') return children;
  if (!isOneLine) return printable(children).replaceAll('\t', '    ');
  return printableLine(children.slice(0, LONGEST_LINE));
}

export interface TonedProps extends TextProps {
  tone?: Tone;
}

/** Ink's Text in a tone of the theme. Ink passes control characters through, so they are taken out here. */
export function Text({ tone, children, ...props }: TonedProps): ReactElement {
  return (
    <InkText {...useTone(tone)} {...props}>
      {harmless(children, props.wrap === 'truncate')}
    </InkText>
  );
}

/** Where a word ends at the very edge, Ink starts the next line with the space that follows it. */
function withoutCarriedSpace(line: string, index: number): string {
  return index === 0 ? line : line.replace(/^((?:\x1b\[[\d;]*m)*) (?! )/, '$1');
}

/** Prose, wrapped with a straight left edge. */
export function Paragraph(props: Omit<TonedProps, 'wrap'>): ReactElement {
  return (
    <Transform transform={withoutCarriedSpace}>
      <Text {...props} />
    </Transform>
  );
}
