import { memo } from '../../../platform/memo.ts';
import { blocksOf, type Block, type BlocksDoc } from '../../../files/reading/blocks.ts';
import { sectionsOf, plainHeading, type Section } from '../../../files/reading/sections.ts';
import { unescapeLines } from '../../../files/reading/escaping.ts';
import { withFencesMarked } from '../../../files/reading/fences.ts';
import { agentKey, agentName, UNKNOWN } from '../../names.ts';
import { boardTaskId, readTaskId, WRITTEN_ID, writtenTaskId } from '../task-id.ts';

/** A heading in LOG.md that names a task. */
export interface TaskHeader {
  readonly task: string;
  /** The ID as it was written. */
  readonly typed: string;
  readonly driver: string | null;
  readonly navigator: string | null;
  readonly title: string | null;
  /** It has the `Driver …, Navigator …` form, which a claim rewrites. */
  readonly hasSeats: boolean;
  readonly isCorrection: boolean;
  readonly line: number;
  readonly seenAt: number | null;
}

export type LogKind = 'checkpoint' | 'ready' | 'complete' | 'abandon' | 'note';

export interface LogEntry {
  readonly kind: LogKind;
  readonly text: string;
  /** The author, where the entry's own form gives one. */
  readonly agent: string | null;
  readonly task: string | null;
  /** The driver of `task` when the entry was written. */
  readonly driver: string | null;
  readonly line: number;
  readonly seenAt: number | null;
}

export interface Log {
  readonly headers: readonly TaskHeader[];
  readonly entries: readonly LogEntry[];
  /** The entries that say how far a task has come: a READY, a completion or an abandonment. */
  readonly milestones: readonly LogEntry[];
}

type Head = { readonly headers: readonly TaskHeader[] } | { readonly kind: LogKind; readonly title: string };

function seatIn(heading: string, seat: 'driver' | 'navigator'): string | null {
  const written = new RegExp(`\\b${seat}\\s*[:=]?\\s*([^,;|()]*)`, 'i').exec(heading)?.[1] ?? '';
  const name = agentName(written.split(/\s(?:[-–—/&]|and\b|navigator\b|advisor\b)/i)[0] ?? '');
  return /^(|pending.*|none|tbd|\?|-)$/i.test(name) || name === UNKNOWN ? null : name;
}

function headersIn(heading: string, { line, seenAt }: Block): TaskHeader[] {
  const match =
    /^(?:round \d+\W+)?tasks?\s*((?:#?\w[\w.-]*)(?:(?:\s*,\s*|\s+(?:and|&|\+)\s+)#?T?\d\w*)*)(.*)/i.exec(
      heading,
    );
  const [, ids = '', rest = ''] = match ?? [];
  const hasSeats = /\bdriver\s*[:=]?\s*[@(]|^\W*(\(\w+\))?\W*driver\b/i.test(rest);
  if (!hasSeats && !/\d/.test(ids)) return [];
  const roundDriver = /^round/i.test(heading) ? /\(@?([^(),]+)\)$/.exec(rest)?.[1] : undefined;
  const beforeSeats = hasSeats ? rest.slice(0, rest.search(/\bdriver\s*[:=]?\s*[@(]|\bdriver\b/i)) : rest;
  const title = beforeSeats
    .replace(/\([^()]*\)\W*$/, '')
    .replace(/^[\s:|,—–\ufffd-]+|[\s:|,—–\ufffd-]+$/g, '');
  const seats = hasSeats ? rest.slice(beforeSeats.length) : '';
  return ids.split(/\s*,\s*|\s+(?:and|&|\+)\s+/).flatMap((written) => {
    const typed = written.replace(/^#|[.-]+$/g, '');
    const task = boardTaskId(typed);
    const driver = hasSeats ? seatIn(seats, 'driver') : roundDriver ? agentName(roundDriver) : null;
    const navigator = hasSeats ? seatIn(seats, 'navigator') : null;
    return task
      ? [
          {
            task,
            typed,
            driver,
            navigator,
            title: title || null,
            hasSeats,
            isCorrection: /\(corrected\)/i.test(rest),
            line,
            seenAt,
          },
        ]
      : [];
  });
}

const OWN_HEADER = new RegExp(`^Task (?="?T)(${WRITTEN_ID})(?<![:,]) — (Driver [@(].*, Navigator .*)`);

/** A header as `session` writes it, whose ID may hold any character. */
function ownHeader({ heading, line, seenAt }: Block): TaskHeader | null {
  const [, written, seats = ''] = OWN_HEADER.exec(heading.slice(0, 1000)) ?? [];
  const typed = readTaskId(written ?? '');
  const task = boardTaskId(typed);
  if (task === null) return null;
  const plain = plainHeading(seats);
  return {
    task,
    typed,
    driver: seatIn(plain, 'driver'),
    navigator: seatIn(plain, 'navigator'),
    title: null,
    hasSeats: true,
    isCorrection: /\(corrected\)/i.test(seats),
    line,
    seenAt,
  };
}

const READY_SIGNATURE = new RegExp(`^@(?<agent>.{1,100}?)\\stask\\s(?<task>${WRITTEN_ID})\\s(?<text>[^]*)`);
const ENDING_SIGNATURE = new RegExp(
  `^Task\\s(?="?T)(?<task>${WRITTEN_ID})\\s(?:by\\s@(?<agent>.{1,100}?)\\s)?—\\s?(?<text>[^]*)`,
);

const ENTRY_HEADINGS: readonly (readonly [LogKind, RegExp])[] = [
  ['checkpoint', /^checkpoints?\b(?:\s*#?\d+\b)?/i],
  ['ready', /^(?:navigator )?ready\b/i],
  ['complete', /^task(?: #?T?\d\w*)? (?:completed?|done)\b/i],
  ['abandon', /^task(?: #?T?\d\w*)? abandoned\b/i],
];

const readHead = memo((block: Block): Head | null => {
  if (block.isFenced) return null;
  if (block.heading === 'Checkpoint') return { kind: 'checkpoint', title: '' };
  const header = ownHeader(block);
  if (header) return { headers: [header] };
  const heading = plainHeading(block.heading).replace(/\s/g, ' ');
  for (const [kind, pattern] of ENTRY_HEADINGS) {
    if (pattern.test(heading)) return { kind, title: heading.replace(pattern, '').replace(/^[\s:—–-]+/, '') };
  }
  const headers = headersIn(heading, block);
  if (headers.length > 0) return { headers };
  return block.level === 2 || block.level === 3 ? { kind: 'note', title: heading } : null;
});

/** The task and author that an entry's first words give, in the forms that `session` writes. */
function signature(kind: LogKind, text: string): { task?: string; agent?: string; text?: string } {
  if (kind === 'ready') return READY_SIGNATURE.exec(text)?.groups ?? {};
  if (kind !== 'complete' && kind !== 'abandon') return {};
  return ENDING_SIGNATURE.exec(text)?.groups ?? {};
}

const MAX_DRIVEN = 9;

function logIn(sections: readonly Section<Head>[]): Log {
  const headers: TaskHeader[] = [];
  const entries: LogEntry[] = [];
  // Entries land under whichever header is last, even a placeholder, so they go to the last task being driven.
  let driven: readonly TaskHeader[] = [];
  let lastDriven = null as TaskHeader | null;
  for (const { head, block, lines } of sections) {
    const body = unescapeLines(lines);
    const { line, seenAt } = block;
    if ('headers' in head) {
      for (const header of head.headers) {
        headers.push(header);
        const driver = header.driver ?? (header.hasSeats ? null : lastDriven?.driver);
        if (!driver) continue;
        lastDriven = { ...header, driver };
        driven = [...driven.filter(({ task }) => task !== header.task), lastDriven].slice(-MAX_DRIVEN);
      }
      const task = head.headers[0]?.task ?? null;
      if (body !== '') {
        entries.push({ kind: 'note', text: body, agent: null, task, driver: null, line, seenAt });
      }
      continue;
    }
    if (head.kind === 'note' && body === '') continue;
    const signed = signature(head.kind, body);
    const current = driven.at(-1) ?? lastDriven;
    const task = signed.task === undefined ? (current?.task ?? null) : boardTaskId(readTaskId(signed.task));
    const text = [head.title, signed.text ?? body].filter(Boolean).join('\n');
    const agent = signed.agent === undefined ? null : agentName(signed.agent);
    entries.push({ kind: head.kind, text, agent, task, driver: current?.driver ?? null, line, seenAt });
    if (head.kind === 'complete' || head.kind === 'abandon') {
      driven = driven.filter((header) => header.task !== task);
    }
  }
  const milestones = entries.filter(({ kind }) => kind !== 'checkpoint' && kind !== 'note');
  return { headers, entries, milestones };
}

export const EMPTY_LOG: Log = { headers: [], entries: [], milestones: [] };

export const logOf = memo((doc: BlocksDoc): Log =>
  logIn(sectionsOf(withFencesMarked(blocksOf(doc)), readHead)),
);

/** The agent whose name starts a checkpoint, as in `expert: …` or `@expert …`. */
export function namedAuthor(text: string, agents: readonly string[]): string | null {
  const start = agentKey(agentName(text.slice(0, 200).replace(/^[[*(]+/, '')));
  const isNamed = (name: string): boolean =>
    start.startsWith(agentKey(name)) && /^([\s:,\])*—–]|$)/.test(start.slice(name.length));
  return agents.filter(isNamed).sort((a, b) => b.length - a.length)[0] ?? null;
}

export function headerText(task: string, driver: string | null, navigator: string | null): string {
  const seat = (name: string | null): string => (name ? `@${name}` : '(pending claim)');
  return `## Task ${writtenTaskId(task)} — Driver ${seat(driver)}, Navigator ${seat(navigator)}`;
}
