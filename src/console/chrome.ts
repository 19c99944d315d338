import { headlineOf } from '../board/headline.ts';
import type { Board } from '../board/board.ts';
import type { MomentKind } from '../recording/moments.ts';
import type { Player } from '../recording/player.ts';
import { clockTime, stopwatch } from '../platform/time.ts';
import { count } from '../platform/words.ts';
import {
  danger,
  good,
  keycap,
  lineWidth,
  muted,
  spread,
  strong,
  warning,
  type Line,
  type Styled,
} from './terminal/line.ts';
import { shorten } from './terminal/width.ts';
import { printableLine } from '../platform/sanitize.ts';
import type { Source } from './source.ts';

// The lines above and below the panes.

/** A part of a line, and how much it matters: those with the lowest rank are the last to go. */
export type Ranked = readonly [rank: number, part: Line | false | null];

/** As many parts as fit, in their given order. */
export function fitting(parts: readonly Ranked[], width: number): Line {
  const kept = new Set<Ranked>();
  let room = width + 2;
  for (const each of parts.toSorted((a, b) => a[0] - b[0])) {
    const needed = each[1] ? lineWidth(each[1]) + 2 : Infinity;
    if (needed > room) continue;
    room -= needed;
    kept.add(each);
  }
  return parts
    .filter((each) => kept.has(each))
    .flatMap(([, part], index) => [index > 0 && '  ', ...(part || [])]);
}

function modeOf({ live, player }: Source, isReadOnly: boolean): Styled {
  if (player?.link === 'lost') return danger('link lost');
  if (player?.link === 'silent') return danger('link silent');
  if (player) {
    return player.link === 'up' && player.isAtEdge
      ? good('remote')
      : warning(player.link === 'ended' && player.isAtEnd ? 'stream ended' : 'replay');
  }
  return isReadOnly ? warning('read-only') : muted(live?.isPolling ? 'polling' : 'live');
}

export function headerLine(board: Board, source: Source, isReadOnly: boolean, width: number): Line {
  const { team, task, progress, blocking, isInDoubt } = headlineOf(board);
  const { session, needs } = board;
  const warnings = board.warnings.length + source.warnings.length;
  const short = (text: string, most: number): string => shorten(printableLine(text), most);
  const mode = modeOf(source, isReadOnly);
  const right = [
    source.live?.recordingTo ? danger('● REC ') : null,
    (width >= 60 || mode.tone !== 'muted') && mode,
    width >= 60 && muted(` ${clockTime(board.now)}`),
    ' ',
  ];
  const parts: Ranked[] = [
    [team === null ? 1 : 8, [keycap('popcorn')]],
    [1, team !== null && [strong(short(team === '.' ? 'session' : team, Math.floor(width / 3)))]],
    [2, source.label !== null && [warning(short(source.label, 20))]],
    [1, session?.isClosed === true && [warning('closed')]],
    [5, task !== null && [short(task, Math.floor(width / 4))]],
    [6, progress !== null && [muted(progress)]],
    [0, blocking > 0 && [danger(`■ ${blocking} blocking`)]],
    [0, isInDoubt && [danger('◆ ledger unclear')]],
    [3, needs.length > blocking && [warning(`${needs.length} for you`)]],
    [4, warnings > 0 && [warning(count(warnings, 'warning'))]],
  ];
  return spread([' ', ...fitting(parts, width - lineWidth(right) - 2)], right, width);
}

/** Keeps a blocking objection in view while no pane shows it. */
export function objectionBanner({ needs }: Board): Line[] {
  const objection = needs.find(({ kind }) => kind === 'objection');
  return objection ? [[danger(' ■ '), objection.text]] : [];
}

/** Where moments share a cell, the first of these shows. */
export const MARKS: Record<MomentKind, Styled> = {
  objection: danger('!'),
  stall: warning('z'),
  resolution: good('✓'),
  rotation: keycap('r'),
  nudge: { text: 'n', tone: 'text' },
};

export function scrubBar(
  { recording, position, speed, isPaused, isAtEnd, link, skipsQuiet, moments }: Player,
  width: number,
): Line {
  const total = stopwatch(recording.duration);
  const state = isPaused ? 'paused' : isAtEnd && link !== 'up' ? 'end' : `${speed}x`;
  const left = [
    strong(` ${state.padEnd(6)} `),
    isPaused && speed !== 1 && muted(`${speed}x `),
    skipsQuiet && muted('skip '),
    `${stopwatch(position).padStart(total.length)} `,
  ];
  const right = [muted(` ${total} `)];
  const length = Math.max(1, width - lineWidth(left) - lineWidth(right));
  const cellOf = (t: number): number =>
    Math.min(length - 1, Math.floor((t / Math.max(1, recording.duration)) * length));
  const head = cellOf(position);
  const bar = Array.from({ length }, (_, index): Styled =>
    index < head ? { text: '━', tone: 'focus' } : muted('─'),
  );
  for (const [kind, mark] of Object.entries(MARKS).reverse()) {
    for (const moment of moments) if (moment.kind === kind) bar[cellOf(moment.t)] = mark;
  }
  bar[head] = strong('●');
  return [...left, ...bar, ...right];
}
