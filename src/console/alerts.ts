import type { Board } from '../board/board.ts';
import type { Config } from '../platform/config.ts';
import { SECOND } from '../platform/time.ts';
import { alertSequence, titleSequence } from './terminal/notices.ts';

/** A pair takes its seats one after the other, and what is wrong only in between should ring no bell. */
const GRACE = 2 * SECOND;
const PASSING = ['no_navigator', 'rotation', 'stale', 'idle', 'unreadable'];

/** Tells the lead, once, of each new thing that needs them, and keeps the count in the window's title. */
export class Alerts {
  readonly #settings: Config['notifications'];
  /** When each present need was first seen, or null once it has been told. */
  #known: Map<string, number | null> | null = null;
  #title = '';

  constructor(settings: Config['notifications']) {
    this.#settings = settings;
  }

  /** The terminal was lent out, and has its own title back. */
  forgetTitle(): void {
    this.#title = '';
  }

  /** The bytes to send for this board; usually none. */
  next({ needs, session, now }: Board, mayRing: boolean): string {
    const known = new Map<string, number | null>();
    const news: string[] = [];
    for (const { kind, subject, text } of needs) {
      const key = `${session?.team ?? ''} ${kind} ${subject}`;
      // What was there when the console opened is on the screen, and is no news.
      const since = this.#known === null || !mayRing ? null : this.#known.get(key);
      const isDue = since !== null && now - (since ?? now) >= (PASSING.includes(kind) ? GRACE : 0);
      if (isDue) news.push(text);
      known.set(key, isDue || since === null ? null : (since ?? now));
    }
    this.#known = known;

    const title = `${needs.length > 0 ? `(${needs.length}) ` : ''}popcorn${session ? ` ${session.team}` : ''}`;
    const retitle = this.#settings.title && title !== this.#title ? titleSequence(title) : '';
    this.#title = title;
    const more = news.length > 1 ? ` (and ${news.length - 1} more)` : '';
    return retitle + (news[0] === undefined ? '' : alertSequence(this.#settings.method, news[0] + more));
  }
}
