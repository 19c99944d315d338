import { readiesOf, snapshotsOf } from '../../protocols/pairing/rules/hand-ins.ts';
import { blockersOf, ROLES, type Task } from '../../protocols/pairing/rules/tasks.ts';
import { FILES } from '../../protocols/pairing/files.ts';
import { hasRealText } from '../../protocols/pairing/formats/notes.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { memoLast } from '../../platform/memo.ts';
import { linesOf } from '../../platform/words.ts';
import { cell, muted, paragraph, strong, type Line, type Styled } from '../terminal/line.ts';
import type { Look } from '../look.ts';
import { listRows, textRows, type Pane } from '../pane.ts';
import { heading, labelled, timeOfDay, widest } from '../phrases.ts';

function standing(task: Task, { tasks }: Session): Styled & { sign: string } {
  const blockers = blockersOf(task, tasks);
  if (task.status === 'done') return { sign: '✓', text: 'done', tone: 'good' };
  if (task.status === 'abandoned') return { sign: '✗', text: 'abandoned', tone: 'muted' };
  if (task.status === 'in_progress') return { sign: '●', text: 'under way', tone: 'focus' };
  if (task.status === null) return { sign: '?', text: 'unknown', tone: 'muted' };
  return { sign: '○', text: blockers.length > 0 ? `after ${blockers.join(',')}` : 'open', tone: 'text' };
}

/** A handed-in note, with its headings as labels and without those that have nothing under them. */
function noteLines(text: string, width: number): Line[] {
  const lines = linesOf(text).filter((line) => line.trim() !== '');
  const isHeading = (line: string | undefined): boolean => line === undefined || /^#+ /.test(line);
  return lines.flatMap((line, index) =>
    !isHeading(line)
      ? paragraph(line, width, 'text', '  ')
      : isHeading(lines[index + 1])
        ? []
        : [[muted(line.replace(/^#+ /, ''))]],
  );
}

const taskLines = memoLast((session: Session, task: Task, width: number): Line[] => {
  const { id, meta } = task;
  const section = (title: string, lines: readonly Line[]): Line[] =>
    lines.length > 0 ? [...heading(title), ...lines] : [];
  const seated = ROLES.flatMap((role) => task[role] ?? []);
  const rotation = session.drives.map(
    ({ task: driven, driver, isOverride }) => `${driven} ${driver}${isOverride ? ' (override)' : ''}`,
  );
  return [
    ...labelled('title', task.title, width),
    ...labelled('status', standing(task, session).text, width),
    ...labelled('done when', task.doneWhen, width),
    ...labelled('after', task.after.join(', '), width),
    ...ROLES.flatMap((role) => labelled(role, task[role], width)),
    ...labelled(
      'write set',
      (session.teammate(task.driver)?.task === id
        ? (session.teammate(task.driver)?.writeSet ?? [])
        : task.files
      ).join(', '),
      width,
    ),
    ...labelled('outcome', meta?.completion_note || meta?.abandon_note, width),
    ...labelled('rotation', rotation.slice(-20).join(' → '), width),
    ...readiesOf(session)
      .filter((ready) => ready.task === id)
      .flatMap(({ agent, kind, notes }) => section(`READY · ${agent} · ${kind}`, paragraph(notes, width))),
    ...section(
      'Chat',
      session
        .chat(id)
        .slice(-500)
        .flatMap(({ at, from, kind, text }) => [
          [muted(`${timeOfDay(at)} `), strong(from), muted(` ${kind}`)],
          ...paragraph(text, width, 'text', '  '),
        ]),
    ),
    ...snapshotsOf(session)
      .filter(({ tasks }) => tasks.includes(id))
      .flatMap(({ agent, text }) => section(`Snapshot · ${agent}`, noteLines(text, width))),
    ...seated.flatMap((agent) => {
      const text = session.fileFor(FILES.handoffs, agent)?.doc ?? '';
      return section(`Handoff · ${agent}`, hasRealText(text) ? noteLines(text, width) : []);
    }),
  ];
});

export function taskPanes({ subjectIn, keyOf }: Look, session: Session): [Pane, Pane] {
  const { tasks } = session;
  const idWidth = widest(
    tasks.map(({ id }) => id),
    8,
  );
  const key = keyOf('assign');
  const line = (task: Task, width: number): Line => {
    const { sign, text, tone } = standing(task, session);
    const pair = [task.driver, task.navigator].filter(Boolean).join(' + ');
    const pairWidth = Math.min(20, Math.floor(width / 3));
    return [
      { text: `${sign} `, tone },
      cell(task.id, idWidth),
      cell(text, 9, tone),
      ...(width >= 48
        ? [cell(task.title ?? '', width - idWidth - pairWidth - 14), muted(pair)]
        : [task.title ?? muted(pair)]),
    ];
  };
  const list: Pane = {
    id: 'tasks',
    title: [`Tasks · ${tasks.length}`],
    rows: (width) =>
      listRows(tasks, {
        id: ({ id }) => id,
        line: (task) => line(task, width),
        subject: (task) => ({
          task: task.id,
          detail: { title: task.id, lines: (room) => taskLines(session, task, room) },
        }),
      }),
    whenEmpty: `No tasks yet.${key ? ` Press ${key} to make one.` : ''}`,
    wants: tasks.length,
  };
  const task = session.task(subjectIn(list).task ?? null);
  return [
    list,
    {
      id: `task ${task?.id ?? ''}`,
      title: [task?.id ?? 'Task'],
      rows: (width) => textRows(task ? taskLines(session, task, width) : []),
      whenEmpty: '',
      subject: { task: task?.id },
    },
  ];
}
