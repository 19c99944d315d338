import { memo } from '../../../platform/memo.ts';
import type { Format } from '../../../files/reading/kind.ts';
import { DAY, isoSeconds, MINUTE, SECOND } from '../../../platform/time.ts';
import { agentName, isTeammate } from '../../names.ts';

/** A line of context-store.log. */
export interface Edit {
  readonly at: number;
  readonly isEdit: boolean;
  readonly agent: string;
  readonly path: string;
  /** The agent who had edited the file last, when the hook saw one. */
  readonly softLock: string | null;
  /** Counted from the start of what was read; add the log's `linesBefore` for the line in the file. */
  readonly line: number;
}

export interface EditLog {
  /** The newest lines, oldest first. */
  readonly window: readonly Edit[];
  readonly linesBefore: number | null;
  readonly lines: number;
  /** The last line, while it has no line break, and what it reads as so far. */
  readonly rest: string;
  readonly last: Edit | null;
  /** What the window held when the log was emptied, as closing a team does. */
  readonly cleared: readonly Edit[];
}

/** How many of the log's last lines are read at first, and kept. */
export const WINDOW = 2000;
const LONGEST_LINE = 8192;
/** Writers stamp a line a moment before it lands, and clocks on a shared mount differ. */
const CLOCK_SLACK = 5 * MINUTE;

function readLine(text: string, line: number, notAfter: number): Edit | null {
  const match =
    text.length > LONGEST_LINE
      ? null
      : /^\s*(\d\d?):(\d\d):(\d\d)\s+(EDIT|READ)\s+(\S.*)/i.exec(text.trimEnd().replaceAll('\u00a0', ' '));
  if (!match) return null;
  const [, hours, minutes, seconds, action = '', fields = ''] = match;
  const detailStart = fields.endsWith(')') ? fields.lastIndexOf(' (') : -1;
  const columns = (detailStart === -1 ? fields : fields.slice(0, detailStart)).trimEnd();
  // Padding ends the name, which may hold a space. A name that overruns its column ends at the first.
  const padding = columns.slice(0, 29).search(/ {2}|\t/);
  const nameEnd = padding === -1 ? columns.indexOf(' ') : padding;
  if (nameEnd === -1) return null;
  const softLock =
    detailStart === -1 ? undefined : /SOFT LOCK\W+(.+) active/i.exec(fields.slice(detailStart))?.[1];
  const timeOfDay = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * SECOND;
  return {
    // The log has no dates: take the latest day that puts this line before the one after it.
    at: Math.floor((notAfter + CLOCK_SLACK - timeOfDay) / DAY) * DAY + timeOfDay,
    isEdit: action.toUpperCase() === 'EDIT',
    agent: agentName(columns.slice(0, nameEnd)),
    path: columns.slice(nameEnd).trimStart(),
    softLock: softLock === undefined ? null : agentName(softLock),
    line,
  };
}

export const NO_EDITS: EditLog = {
  window: [],
  linesBefore: 0,
  lines: 0,

  rest: '',
  last: null,
  cleared: [],
};

export const editLogFormat: Format<EditLog> = {
  read(previous, change) {
    const before = previous ?? NO_EDITS;
    if (change.op === 'count') return { ...before, linesBefore: change.linesBefore };
    if (change.op === 'splice' || (change.op === 'append' && change.text === '')) return before;
    const cleared =
      change.text === '' ? [...before.cleared, ...before.window].slice(-WINDOW) : before.cleared;
    const log =
      change.op === 'append'
        ? before
        : { ...NO_EDITS, cleared, linesBefore: change.linesBefore === undefined ? 0 : change.linesBefore };

    const lines = (log.rest + change.text).split('\n');
    const rest = (lines.pop() ?? '').slice(0, LONGEST_LINE + 1);
    const last = rest.trimEnd().endsWith(')')
      ? readLine(rest, log.lines + lines.length + 1, change.at)
      : null;
    const added: Edit[] = [];
    for (let index = lines.length - 1; index >= 0; index -= 1) {
      const line = lines[index] ?? '';
      const edit = readLine(line, log.lines + index + 1, (added.at(-1) ?? last)?.at ?? change.at);
      if (edit) added.push(edit);
    }
    // All of one append is kept until the next, so that a reader who follows along misses none of a burst.
    const kept = log.window.slice(Math.max(0, log.window.length + added.length - WINDOW));
    return { ...log, window: kept.concat(added.reverse()), lines: log.lines + lines.length, rest, last };
  },
};

export const editsOf = memo(({ window, last }: EditLog): readonly Edit[] =>
  last ? [...window, last] : window,
);

/** The edits that rules judge: the same ones, however long the log has been followed. */
export const recentEdits = memo((log: EditLog): readonly Edit[] =>
  editsOf(log).filter(({ line }) => line > log.lines - WINDOW),
);

/** The number of lines in the whole file, or null while they are being counted. */
export function lineCount(log: EditLog): number | null {
  return log.linesBefore === null ? null : log.linesBefore + log.lines + (log.last ? 1 : 0);
}

/** The `EDIT` lines past a cursor. None while the log's lines are being counted. */
export function editsPast(log: EditLog, cursor: number): Edit[] {
  const { linesBefore } = log;
  if (linesBefore === null) return [];
  // A cursor past the end belongs to a log that has since been emptied.
  const from = cursor > (lineCount(log) ?? 0) ? 0 : cursor;
  return recentEdits(log).filter((edit) => edit.isEdit && linesBefore + edit.line > from);
}

export function editLine(at: number, agent: string, path: string, softLock: string | null): string {
  const logName = (name: string): string => (isTeammate(name) ? `popcorn-xp:${name}` : name);
  const detail = softLock === null ? 'marked dirty' : `SOFT LOCK — ${logName(softLock)} active`;
  // A name that overruns its column would end at its first space.
  const name = logName(agent).length < 28 ? logName(agent) : logName(agent).replaceAll(' ', '_');
  const safePath = path.replace(/[\x00-\x1f\x7f\u2028\u2029]/g, '\ufffd');
  return `${isoSeconds(at).slice(11, 19)}  ${'EDIT'.padEnd(10)} ${name.padEnd(28)} ${safePath.padEnd(40)} (${detail})\n`;
}
