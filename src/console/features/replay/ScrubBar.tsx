import { Box } from 'ink';
import type { ReactElement } from 'react';
import { stopwatch } from '../../../platform/time.ts';
import type { MomentKind } from '../../../recording/moments.ts';
import type { Player } from '../../../recording/player.ts';
import { Text } from '../../components/index.ts';
import type { Sign } from '../../phrases.ts';
import { useUi } from '../../ui.ts';

/** Where moments share a cell, the first of these shows. */
export const MARKS: Record<MomentKind, Sign> = {
  objection: { text: '!', tone: 'danger' },
  escalation: { text: 'e', tone: 'danger' },
  flag: { text: 'f', tone: 'warning' },
  approval: { text: 'A', tone: 'good' },
  resolution: { text: '✓', tone: 'good' },
  submission: { text: 's', tone: 'focus' },
  advice: { text: 'a', tone: 'text' },
  stall: { text: 'z', tone: 'warning' },
  rotation: { text: 'r', tone: 'key' },
  nudge: { text: 'n', tone: 'text' },
};
const PLAYED: Sign = { text: '━', tone: 'focus' };
const AHEAD: Sign = { text: '─', tone: 'muted' };

export function ScrubBar({ player }: { player: Player }): ReactElement {
  const { recording, position, speed, isPaused, isAtEnd, link, skipsQuiet, moments } = player;
  const total = stopwatch(recording.duration);
  const playing = isAtEnd && link !== 'up' ? 'end' : `${speed}x`;
  const state = (isPaused ? 'paused' : playing).padEnd(7);
  const settings = `${isPaused && speed !== 1 ? `${speed}x ` : ''}${skipsQuiet ? 'skip ' : ''}`;
  const length = Math.max(1, useUi().size.columns - state.length - settings.length - 2 * total.length - 4);
  const cellOf = (t: number): number =>
    Math.min(length - 1, Math.floor((t / Math.max(1, recording.duration)) * length));
  const bar = Array.from({ length }, (_, index) => (index < cellOf(position) ? PLAYED : AHEAD));
  for (const [kind, mark] of Object.entries(MARKS).reverse()) {
    for (const moment of moments) if (moment.kind === kind) bar[cellOf(moment.t)] = mark;
  }
  bar[cellOf(position)] = { text: '●', tone: 'strong' };
  const starts = bar.flatMap((sign, index) => (sign === bar[index - 1] ? [] : { ...sign, index }));
  return (
    <Box paddingX={1} flexShrink={0}>
      <Text wrap="truncate">
        <Text tone="strong">{state}</Text>
        <Text tone="muted">{settings}</Text>
        {stopwatch(position).padStart(total.length)}{' '}
        {starts.map(({ text, tone, index }, run) => (
          <Text key={run} tone={tone}>
            {text.repeat((starts[run + 1]?.index ?? length) - index)}
          </Text>
        ))}{' '}
        <Text tone="muted">{total}</Text>
      </Text>
    </Box>
  );
}
