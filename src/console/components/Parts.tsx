import { memo, type ReactElement } from 'react';
import { isPresent } from '../../platform/lists.ts';
import { shorten, widthOf } from '../terminal/width.ts';
import type { Tone } from '../terminal/theme.ts';
import { useUi } from '../ui.ts';
import { sameProps } from './same-props.ts';
import { Text } from './Text.tsx';

/** Words of a header or a footer, after their key if they have one. */
export interface Part {
  readonly text: string;
  readonly key?: string;
  readonly tone?: Tone;
  /** Where not all fit, those with the lowest number stay. By default the first do. */
  readonly priority?: number;
  /** It may be cut down to this many cells, and has whatever the others leave. */
  readonly least?: number;
}

const GAP = '  ';

interface Props {
  parts: readonly (Part | false | null)[];
  width: number;
}

/** One line of as many parts as fit, in their given order. */
export const Parts = memo(function Parts({ parts, width }: Props): ReactElement {
  const present = parts.filter(isPresent);
  const kept = new Set<Part>();
  let room = width + GAP.length;
  for (const part of present.toSorted((a, b) => (a.priority ?? 0) - (b.priority ?? 0))) {
    const whole = widthOf(part.key === undefined ? part.text : `${part.key} ${part.text}`);
    const needed = Math.min(whole, part.least ?? whole) + GAP.length;
    if (needed > room) continue;
    room -= needed;
    kept.add(part);
  }
  return (
    <Text wrap="truncate">
      {present
        .filter((part) => kept.has(part))
        .map(({ text, key, tone, least }, index) => (
          <Text key={index}>
            {index > 0 && GAP}
            {key !== undefined && <Text tone="key">{key} </Text>}
            <Text tone={tone ?? (key === undefined ? undefined : 'muted')}>
              {least === undefined ? text : shorten(text, least + room)}
            </Text>
          </Text>
        ))}
    </Text>
  );
}, sameProps);

/** A command's key and what it does. Nothing where the command is not on offer. */
export function Hint({ command, word }: { command: string; word: string }): ReactElement | null {
  const key = useUi().keyOf(command);
  if (key === null) return null;
  return (
    <Text>
      <Text tone="key">{key}</Text> <Text tone="muted">{word}</Text>
    </Text>
  );
}
