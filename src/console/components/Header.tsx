import { Box } from 'ink';
import type { ReactElement } from 'react';
import { headlineOf } from '../../board/headline.ts';
import { printableLine } from '../../platform/sanitize.ts';
import { clockTime } from '../../platform/time.ts';
import { count } from '../../platform/words.ts';
import { autoModeOf } from '../../protocols/pairing/auto-mode.ts';
import type { Advice } from '../../protocols/pairing/rules/advice.ts';
import { reviewTone } from '../phrases.ts';
import { HOME } from '../store.ts';
import { shorten } from '../terminal/width.ts';
import { useUi, type Ui } from '../ui.ts';
import { plainText } from './Markdown.tsx';
import { Parts, type Part } from './Parts.tsx';
import { Text } from './Text.tsx';

function modeOf({ source: { live, player }, isReadOnly }: Ui): Part {
  if (!player && isReadOnly) return { text: 'read-only', tone: 'warning' };
  if (!player) return { text: live?.isPolling ? 'polling' : 'live', tone: 'muted' };
  if (player.link === 'lost' || player.link === 'silent') {
    return { text: `link ${player.link}`, tone: 'danger' };
  }
  if (player.link === 'up' && player.isAtEdge) return { text: 'remote', tone: 'good' };
  return { text: player.link === 'ended' && player.isAtEnd ? 'stream ended' : 'replay', tone: 'warning' };
}

export function Header(): ReactElement {
  const ui = useUi();
  const { board, source, size } = ui;
  const { team, task, review, flags, progress, blocking, isInDoubt, turn } = headlineOf(board);
  const warnings = board.warnings.length + source.warnings.length;
  const short = (text: string, share: number): string =>
    shorten(printableLine(text), Math.floor(size.columns * share));
  const mode = modeOf(ui);
  const auto = autoModeOf(board.files);
  const isWide = size.columns >= 60;
  const recording = source.live?.recordingTo ? '● REC ' : '';
  const modeText = isWide || mode.tone !== 'muted' ? mode.text : '';
  const clock = isWide ? ` ${clockTime(board.now)}` : '';
  const parts: (Part | false)[] = [
    { text: 'popcorn', tone: 'key', priority: team === null ? 1 : 9 },
    team !== null && { text: short(team === '.' ? 'session' : team, 1 / 3), tone: 'strong', priority: 1 },
    source.label !== null && { text: short(source.label, 1 / 3), tone: 'warning', priority: 2 },
    board.session?.isClosed === true && { text: 'closed', tone: 'warning', priority: 1 },
    task !== null && { text: short(plainText(task), 1), least: 10, priority: 6 },
    review !== null && { text: review.word, tone: reviewTone(review), priority: 4 },
    progress !== null && { text: progress, tone: 'muted', priority: 7 },
    blocking > 0 && { text: `■ ${blocking} blocking`, tone: 'danger' },
    isInDoubt && { text: '◆ ledger unclear', tone: 'danger' },
    turn !== null && { text: short(turn, 1 / 2), priority: 4 },
    board.needs.some(({ kind }) => kind !== 'objection') && {
      text: `${board.needs.length} for you`,
      tone: 'warning',
      priority: 3,
    },
    flags > 0 && { text: count(flags, 'flag'), tone: 'warning', priority: 5 },
    auto !== null &&
      !board.session?.isClosed && {
        text: auto.pause ? 'auto paused' : 'auto',
        tone: auto.pause ? 'warning' : 'good',
        priority: auto.pause ? 5 : 8,
      },
    warnings > 0 && { text: count(warnings, 'warning'), tone: 'warning', priority: 5 },
  ];
  return (
    <Box paddingX={1} flexShrink={0} justifyContent="space-between">
      <Parts parts={parts} width={size.columns - 4 - (recording + modeText + clock).length} />
      <Text wrap="truncate">
        <Text tone="danger">{recording}</Text>
        <Text tone={mode.tone}>{modeText}</Text>
        <Text tone="muted">{clock}</Text>
      </Text>
    </Box>
  );
}

/** The objection to keep in view, wherever the Advice pane is not. */
export function bannerOf({ board, state }: Ui): Advice | undefined {
  const isShown = state.view === HOME && (!state.isZoomed || (state.focus[HOME] ?? 'advice') === 'advice');
  const objection = isShown ? undefined : board.attention.find(({ kind }) => kind === 'objection');
  return objection && board.session?.advice.find(({ id }) => id === objection.subject);
}

export function Banner({ objection }: { objection: Advice }): ReactElement {
  return (
    <Box paddingX={1} flexShrink={0}>
      <Text wrap="truncate">
        <Text tone="danger">■</Text> {objection.id} {plainText(objection.text)}
      </Text>
    </Box>
  );
}
