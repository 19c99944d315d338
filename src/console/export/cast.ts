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
  /** About the most that are drawn, besides those of key moments. Drawing is nearly all that an export costs. */
  readonly frames: number;
  readonly drawAt: DrawAt;
  readonly onProgress: (share: number) => void;
}

const MAX_MOMENTS = 1000;
/** With nothing else to show, the ages on the screen still go on every few frames. */
const CLOCK_STEP = 10;

/** The least time between two frames, in milliseconds. */
export function spacingOf({ recording, frames }: CastRequest): number {
  return Math.max(250, Math.ceil(recording.duration / frames));
}

function frameTimes(request: CastRequest): number[] {
  const { changes, duration } = request.recording;
  const spacing = spacingOf(request);
  const times = new Set([duration, ...request.moments.slice(0, MAX_MOMENTS).map(({ t }) => t)]);
  for (const { t } of changes) times.add(Math.min(Math.ceil(t / spacing) * spacing, duration));
  for (let t = 0; t < duration; t += CLOCK_STEP * spacing) times.add(t);
  return [...times].sort((a, b) => a - b);
}

function eventLine(t: number, code: 'o' | 'm', text: string): string {
  return `${printableJson([Math.round(t) / SECOND, code, text])}\n`;
}

/** The recording as the lines of an asciicast v2, with a marker for each key moment. */
export function* castLines(request: CastRequest): Generator<string> {
  const { recording, moments, title, size, drawAt, onProgress } = request;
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
  const times = frameTimes(request);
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
