import { factsOf, type Facts } from '../../board/facts.ts';
import { retroRoll } from '../../protocols/pairing/rules/hand-ins.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { groupBy } from '../../platform/lists.ts';
import { duration, isoSeconds, stopwatch } from '../../platform/time.ts';
import { excerpt, oneLine } from '../../platform/words.ts';
import { printable } from '../../platform/sanitize.ts';
import { teamEnds, type Moment } from '../moments.ts';
import type { Recording } from '../recording.ts';

/** Anyone's text as Markdown that renders as that text: no HTML, links, images, emphasis or table breaks. */
function plain(text: string | null): string {
  const line = oneLine(printable(text ?? '')).replace(
    /[&<>]/g,
    (char) => ({ '&': '&amp;', '<': '&lt;' })[char] ?? '&gt;',
  );
  return line.replace(/[\\`*_[\]|~$]|:(?=\/\/)|(?<=www)\./g, '\\$&') || '–';
}

function table(title: string, head: readonly string[], rows: readonly (readonly string[])[]): string {
  const lines = [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  return `## ${title}\n\n${rows.length > 0 ? lines.join('\n') : 'None.'}`;
}

/** Mermaid has its own syntax, and only letters, digits and mild punctuation are sure to stay text in it. */
function mermaidText(text: string): string {
  return excerpt(text, 70)
    .replace(/[^\p{L}\p{N} ,._/'-]+/gu, ' ')
    .replace(/ +/g, ' ')
    .trim();
}

function mermaid(moments: readonly Moment[]): string {
  const periods = groupBy(moments.slice(0, 200), ({ t }) =>
    stopwatch(t)
      .replace(/^(\d+):(?=\d+:)/, '$1h')
      .replace(':', 'm'),
  );
  const rows = [...periods].map(
    ([time, each]) =>
      `    ${time}s : ${each.map(({ kind, text }) => mermaidText(`${kind} ${text}`)).join(' : ')}`,
  );
  return ['## Timeline', '', '```mermaid', 'timeline', '    start : recording begins', ...rows, '```'].join(
    '\n',
  );
}

function teamSections(session: Session, when: (at: number | null) => string, end: number): string[] {
  const objections = session.advice.filter(({ type }) => type === 'OBJECTION');
  const blocked = ({ at, status, resolution }: (typeof objections)[number]): string => {
    const until = status === 'OPEN' ? end : (resolution?.at ?? null);
    return at === null || until === null
      ? 'unknown'
      : `${duration(until - at)}${status === 'OPEN' ? ' and counting' : ''}`;
  };
  const retros = retroRoll(session).map(({ agent, retro, hasHandoff }) => [
    plain(agent),
    retro === null ? (hasHandoff ? 'Left a handoff.' : 'Not handed in.') : plain(retro),
  ]);
  return [
    table(
      `Tasks of ${plain(session.team)}`,
      ['Task', 'Title', 'Status', 'Driver', 'Navigator', 'Advisor'],
      session.tasks.map((task) =>
        [
          task.id,
          task.title,
          task.status?.replace('_', ' ') ?? 'unknown',
          task.driver,
          task.navigator,
          task.advisor,
        ].map(plain),
      ),
    ),
    table(
      'Objections',
      ['ID', 'By', 'Raised', 'Objection', 'Blocked for', 'Outcome'],
      objections.map((item) => [
        plain(item.id),
        plain(item.author),
        when(item.at),
        plain(item.text),
        blocked(item),
        item.resolution ? `${item.status}: ${plain(item.resolution.text)}` : item.status,
      ]),
    ),
    table('Retros', ['Agent', 'Retro'], retros),
  ];
}

function nudgeRows(teams: readonly Facts[], when: (at: number | null) => string): string[][] {
  const nudges = new Map(
    teams.flatMap(({ messages }) =>
      messages
        .filter(({ category }) => category === 'NUDGE')
        .map((message) => [message.id, message] as const),
    ),
  );
  return [...nudges.values()].map(({ at, to, text, state, answer }) => [
    when(at),
    plain(to),
    plain(text),
    answer?.at ? `${state} after ${duration(answer.at - at)}` : state,
    plain(answer?.text ?? null),
  ]);
}

/** A review of the recording, in Markdown. */
export function reviewText(recording: Recording, moments: readonly Moment[], title: string): string {
  const { startedAt } = recording;
  const end = startedAt + recording.duration;
  const when = (at: number | null): string =>
    at === null ? 'unknown' : at < startedAt - 1000 ? 'before the start' : stopwatch(at - startedAt);
  const teams = [
    ...new Map(
      teamEnds(recording)
        .map((count) => factsOf(recording.filesAfter(count)))
        .map((facts) => [facts.files.team, facts]),
    ).values(),
  ];
  const stalls = moments.flatMap(({ t, silence }) =>
    silence
      ? [
          [
            stopwatch(t),
            plain(silence.agent),
            `${duration((silence.until ?? end) - silence.from)}${silence.until === null ? ', to the end' : ''}`,
          ],
        ]
      : [],
  );
  const loops = teams.at(-1)?.loops ?? [];
  const sections = [
    `# Review: ${plain(title)}`,
    `Recorded ${isoSeconds(startedAt)}, ${stopwatch(recording.duration)} long. Times count from the start.`,
    ...teams.flatMap(({ session }) => (session ? teamSections(session, when, end) : [])),
    table('Stalls', ['Idle from', 'Agent', 'Silent for'], stalls),
    table('Nudges', ['Sent', 'To', 'Nudge', 'State', 'Answer'], nudgeRows(teams, when)),
    ...(loops.length > 0
      ? [
          table(
            'Loops',
            ['Loop', 'Gate', 'State'],
            loops.map(({ id, gate, state }) => [plain(id), gate, state]),
          ),
        ]
      : []),
    mermaid(moments),
  ];
  return `${sections.join('\n\n')}\n`;
}
