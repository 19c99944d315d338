import type { Advice } from '../../protocols/pairing/rules/advice.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { memoEach } from '../../platform/memo.ts';
import { duration } from '../../platform/time.ts';
import { cell, danger, good, muted, paragraph, warning, type Line } from '../terminal/line.ts';
import type { Look } from '../look.ts';
import { listRows, type Detail, type Pane } from '../pane.ts';
import { age, ageColumn, ago, joined, widest } from '../phrases.ts';

/** Blocking first, then the rest that is open, then what is resolved, newest first. */
const queueOf = memoEach((advice: readonly Advice[]) => {
  const blocking = advice.filter(({ isBlocking }) => isBlocking);
  const open = advice.filter(({ isBlocking, status }) => !isBlocking && status === 'OPEN');
  const items = [...blocking, ...open, ...advice.filter(({ status }) => status !== 'OPEN').reverse()];
  return {
    items,
    open: blocking.length + open.length,
    idWidth: widest(
      items.map(({ id }) => id),
      14,
    ),
    authorWidth: widest(
      items.map(({ author }) => author ?? ''),
      10,
    ),
  };
});

export function adviceDetail(item: Advice, session: Session, now: number): Detail {
  const { id, type, status, author, at, text, resolution } = item;
  const blocked = `Blocks the completion of ${session.currentTask ? `${session.currentTask.id}, and of every other task` : 'every task'}.`;
  const lasted = typeof resolution?.at === 'number' && at !== null && `after ${duration(resolution.at - at)}`;
  return {
    title: `${type} ${id}`,
    lines: (width) => [
      [joined([`by ${author ?? 'an unknown author'}`, ago(now, at), `ADVICE.md:${item.line}`])],
      ...(item.isBlocking ? paragraph(blocked, width, 'danger') : []),
      [],
      ...paragraph(text, width),
      [],
      status === 'OPEN'
        ? [warning('Open.')]
        : [good(`${status} `), joined([resolution?.author && `by ${resolution.author}`, lasted])],
      ...(resolution ? paragraph(resolution.text, width) : []),
    ],
  };
}

export function advicePane({ now }: Look, session: Session): Pane {
  const { items, open, idWidth, authorWidth } = queueOf(session.advice);
  const task = session.currentTask?.id ?? 'all';
  const ageWidth = ageColumn(
    now,
    items.map(({ status, at }) => (status === 'OPEN' ? at : null)),
  );
  const line = ({ id, type, status, isBlocking, at, author, text }: Advice, width: number): Line => {
    const isOpen = status === 'OPEN';
    const state = isBlocking
      ? `BLOCKS${width >= 50 ? ` ${task}` : ''}`
      : (isOpen ? type : status).toLowerCase();
    return [
      isBlocking ? danger('■ ') : isOpen ? '  ' : muted('✓ '),
      cell(id, idWidth, isBlocking ? 'danger' : isOpen ? 'text' : 'muted'),
      (width >= 50 || isBlocking) &&
        cell(state, width >= 50 ? 7 + Math.max(2, task.length) : 6, isBlocking ? 'danger' : 'muted'),
      cell(isOpen ? age(now, at) : '', ageWidth, 'muted'),
      width >= 54 && cell(author ?? '', authorWidth, 'muted'),
      isOpen ? text : muted(text),
    ];
  };
  return {
    id: 'advice',
    title: [`Advice · ${open} open`],
    status: [session.ledgerFault !== null && danger('cannot be read')],
    rows: (width) =>
      listRows(items, {
        id: ({ id }) => id,
        line: (item) => line(item, width),
        subject: (item) => ({ advice: item.id, detail: adviceDetail(item, session, now) }),
      }),
    whenEmpty: session.ledgerFault === null ? 'No advice yet.' : `ADVICE.md: ${session.ledgerFault}.`,
    wants: Math.min(8, Math.max(open, Math.min(items.length, 3))),
  };
}
