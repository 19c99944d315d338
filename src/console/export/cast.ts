import { SECOND } from '../../platform/time.ts';
import { Painter, type Size } from '../terminal/painter.ts';
import { printableJson, printableLine } from '../../platform/sanitize.ts';
import type { Moment } from '../../recording/moments.ts';
import type { Recording } from '../../recording/recording.ts';

/** Draws the console as it was `t` milliseconds into the recording. */
export type DrawAt = (t: number) => string;

export interface CastRequest {
  readonly recording: Recording;
  readonly moments: readonly Moment[];
  readonly title: string;
  readonly size: Size;
  readonly drawAt: DrawAt;
  readonly onProgress: (share: number) => void;
}

/** A long recording gets fewer frames a minute, so that its export stays small and quick. */
const MAX_FRAMES = 1000;
const CLOCK_STEP = 5 * SECOND;

function frameTimes({ changes, duration }: Recording, moments: readonly Moment[]): number[] {
  const spacing = Math.max(100, duration / MAX_FRAMES);
  const times = new Set([0, duration, ...moments.slice(0, MAX_FRAMES).map(({ t }) => t)]);
  for (const { t } of changes) times.add(Math.ceil(t / spacing) * spacing);
  for (let step = 0; step * spacing < duration; step += Math.ceil(CLOCK_STEP / spacing)) {
    times.add(step * spacing);
  }
  return [...times].filter((t) => t <= duration).sort((a, b) => a - b);
}

function eventLine(t: number, code: 'o' | 'm', text: string): string {
  return `${printableJson([Math.round(t) / SECOND, code, text])}\n`;
}

/** The recording as the lines of an asciicast v2, with a marker for each key moment. */
export function* castLines({
  recording,
  moments,
  title,
  size,
  drawAt,
  onProgress,
}: CastRequest): Generator<string> {
  const header = {
    version: 2,
    width: size.columns,
    height: size.rows,
    timestamp: Math.floor(recording.startedAt / SECOND),
    title: printableLine(title),
    env: { TERM: 'xterm-256color' },
  };
  yield `${printableJson(header)}\n`;
  const painter = new Painter();
  const times = frameTimes(recording, moments);
  const markers = moments.toReversed();
  for (const [index, t] of times.entries()) {
    onProgress(index / times.length);
    const start = index === 0 ? '\x1b[?25l\x1b[?7l' : '';
    const end = index === times.length - 1 ? `\x1b[0m\x1b[?7h\x1b[${size.rows}H\x1b[?25h` : '';
    const bytes = start + painter.paint(drawAt(t), size) + end;
    if (bytes !== '') yield eventLine(t, 'o', bytes);
    for (let next = markers.at(-1); next && next.t <= t; next = markers.at(-1)) {
      markers.pop();
      yield eventLine(t, 'm', printableLine(`${next.kind}: ${next.text}`));
    }
  }
}
