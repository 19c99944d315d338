import { isEmpty, boardAt } from '../board/board.ts';
import { Feed } from '../board/feed.ts';
import { LiveProject } from '../board/live.ts';
import { Notifier } from '../board/notifier.ts';
import { jsonTime } from '../board/status.ts';
import { endsAfter } from '../board/timeline.ts';
import type { Entry } from '../protocols/report.ts';
import { fileSink, Recorder } from '../recording/recorder.ts';
import { configPath, loadConfig, type Config, type Thresholds } from '../platform/config.ts';
import { Failure } from '../platform/errors.ts';
import { MB } from '../platform/limits.ts';
import { warningText } from '../files/reading/files.ts';
import type { Place } from '../files/reading/load.ts';
import { clockTime, SECOND } from '../platform/time.ts';
import { printableJson } from '../platform/sanitize.ts';
import { notify, printLines } from './output.ts';
import { untilSignal } from './signals.ts';

/** One operation writes several files. Waiting this long lets an entry be printed with its time and author. */
const SETTLE = 40;
/** How long a half-written entry is held back, in case its file simply has no final line break. */
const TIMEOUT = 2 * SECOND;
/** A stall begins, and a need lasts, with no file changing. */
const CLOCK_EVERY = SECOND;

function asJson({ at, kind, agent, task, text, length }: Entry): string {
  const seconds = length ? Math.floor(length / SECOND) : undefined;
  return printableJson({ at: jsonTime(at), kind, agent, task, text, seconds });
}

function asText({ at, label, agent, task, text }: Entry): string {
  const start = `${at === null ? '--:--' : clockTime(at)}  ${(agent ?? '-').padEnd(10)} ${(task ?? '-').padEnd(4)} ${label.padEnd(11)} `;
  return start + text.replaceAll('\n', '\n         | ');
}

export interface FeedOptions {
  readonly json?: boolean;
  readonly once?: boolean;
  readonly poll?: boolean;
  /** Leave out what was over before this time. */
  readonly since?: number;
  readonly notify?: boolean;
  /** Record to this file too, under `label`. */
  readonly record?: string;
  readonly label?: string;
  readonly thresholds?: Thresholds;
  /** Runs once following has begun. The feed ends with it. */
  readonly until?: () => Promise<void>;
}

function notifierFor(root: string, { notifications }: Config, { once }: FeedOptions): Notifier {
  if (once) throw new Failure('--notify tells of what is new, and so cannot be used with --once.');
  if (notifications.command === undefined) {
    throw new Failure(`--notify has no command to run. Set notifications.command in ${configPath()}.`);
  }
  return new Notifier(root, notifications, (message) => notify(`warning: ${message}`));
}

export async function runFeed(place: Place, options: FeedOptions): Promise<void> {
  const config = loadConfig();
  const { json, once, record, until, poll = config.poll, thresholds = config.thresholds } = options;
  const { since = -Infinity } = options;
  const notifier = options.notify ? notifierFor(place.root, config, options) : null;
  const onFault = (cause: string): void => notify(`warning: recording stopped: ${cause}`);
  const recorder =
    record === undefined
      ? null
      : new Recorder({ ...place, thresholds, poll }, fileSink(record), { onFault }, options.label);
  const warned = new Set<string>();
  const feed = new Feed();
  let isStarted = false;
  let team: string | null = null;
  let settling: NodeJS.Timeout | undefined;
  let heldSince: number | null = null;

  function flush(takeUnfinished: boolean): void {
    clearTimeout(settling);
    settling = undefined;
    if (live.files.team !== team) feed.forgetTeam();
    team = live.files.team;
    const board = boardAt(live.files, Date.now());
    const { histories, warnings } = board;
    const entries = feed.next(histories, { takeUnfinished });
    printLines(entries.filter((entry) => isStarted || endsAfter(entry, since)).map(json ? asJson : asText));
    notifier?.next(board);
    heldSince = feed.isHolding ? (heldSince ?? Date.now()) : null;
    for (const text of warnings.map(warningText).filter((each) => !warned.has(each))) {
      warned.add(text);
      notify(`warning: ${text}`);
    }
  }

  const live = new LiveProject({ ...place, thresholds, poll, tailBytes: 8 * MB }, (changes) => {
    heldSince = null;
    // The edit log keeps a bounded window, which a burst could push lines out of while we wait.
    if (changes.some(({ op, path }) => op === 'append' && path.endsWith('context-store.log'))) flush(false);
    else settling ??= setTimeout(flush, SETTLE, false);
  });
  const ended = once ? null : untilSignal();
  live.refresh();
  flush(once === true);
  // What comes now is news, whatever time it bears.
  isStarted = since <= Date.now();
  if (isEmpty(boardAt(live.files, Date.now()))) {
    notify(`There is no session in ${place.root}. Start one with: popcorn init TEAM`);
  }
  if (ended === null) return;
  live.start();
  const clock = setInterval(() => {
    if (!settling) flush(heldSince !== null && Date.now() - heldSince >= TIMEOUT);
  }, CLOCK_EVERY);
  await Promise.race([ended, ...(until ? [until()] : [])]);
  clearInterval(clock);
  recorder?.stop();
  live.refresh();
  flush(true);
  live.stop();
  await notifier?.stop();
}
