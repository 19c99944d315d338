import { isEmpty, boardAt } from '../board/board.ts';
import { factsOf } from '../board/facts.ts';
import { Feed } from '../board/feed.ts';
import { LiveProject } from '../board/live.ts';
import { jsonTime } from '../board/status.ts';
import type { Entry } from '../protocols/report.ts';
import { fileSink, Recorder } from '../recording/recorder.ts';
import { loadConfig, type Thresholds } from '../platform/config.ts';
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
const PATIENCE = 2 * SECOND;

function asJson({ at, kind, agent, task, text }: Entry): string {
  return printableJson({ at: jsonTime(at), kind, agent, task, text });
}

function asText({ at, label, agent, task, text }: Entry): string {
  const start = `${at === null ? '--:--' : clockTime(at)}  ${(agent ?? '-').padEnd(10)} ${(task ?? '-').padEnd(4)} ${label.padEnd(11)} `;
  return start + text.replaceAll('\n', '\n         | ');
}

export interface FeedOptions {
  readonly json?: boolean;
  readonly once?: boolean;
  readonly poll?: boolean;
  /** Record to this file too, under `label`. */
  readonly record?: string;
  readonly label?: string;
  readonly thresholds?: Thresholds;
  /** Runs once following has begun. The feed ends with it. */
  readonly until?: () => Promise<void>;
}

export async function runFeed(place: Place, options: FeedOptions): Promise<void> {
  const config = loadConfig();
  const { json, once, record, until, poll = config.poll, thresholds = config.thresholds } = options;
  const onFault = (cause: string): void => notify(`warning: recording stopped: ${cause}`);
  const recorder =
    record === undefined
      ? null
      : new Recorder({ ...place, thresholds, poll }, fileSink(record), { onFault }, options.label);
  const warned = new Set<string>();
  const feed = new Feed();
  let team: string | null = null;
  let settling: NodeJS.Timeout | undefined;
  let waiting: NodeJS.Timeout | undefined;

  function flush(takeUnfinished: boolean): void {
    clearTimeout(settling);
    clearTimeout(waiting);
    settling = undefined;
    if (live.files.team !== team) feed.forgetTeam();
    team = live.files.team;
    const { histories, warnings } = factsOf(live.files);
    printLines(feed.next(histories, { takeUnfinished }).map(json ? asJson : asText));
    if (feed.isHolding) waiting = setTimeout(flush, PATIENCE, true);
    for (const text of warnings.map(warningText).filter((each) => !warned.has(each))) {
      warned.add(text);
      notify(`warning: ${text}`);
    }
  }

  const live = new LiveProject({ ...place, thresholds, poll, tailBytes: 8 * MB }, (changes) => {
    // The edit log keeps a bounded window, which a burst could push lines out of while we wait.
    if (changes.some(({ op, path }) => op === 'append' && path.endsWith('context-store.log'))) flush(false);
    else settling ??= setTimeout(flush, SETTLE, false);
  });
  const ended = once ? null : untilSignal();
  live.refresh();
  flush(once === true);
  if (isEmpty(boardAt(live.files, Date.now()))) {
    notify(`There is no session in ${place.root}. Start one with: popcorn init TEAM`);
  }
  if (ended === null) return;
  live.start();
  await Promise.race([ended, ...(until ? [until()] : [])]);
  recorder?.stop();
  live.refresh();
  flush(true);
  live.stop();
}
