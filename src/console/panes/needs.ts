import type { Board } from '../../board/board.ts';
import { NEED_KINDS, type Need, type Remedy } from '../../protocols/report.ts';
import { warningText } from '../../files/reading/files.ts';
import { cell, danger, keycap, muted, paragraph, spread, warning, type Line } from '../terminal/line.ts';
import type { Look } from '../look.ts';
import { listRows, type Pane, type Subject } from '../pane.ts';
import { age, ageColumn, ago, joined } from '../phrases.ts';
import { adviceDetail } from './advice.ts';

/** A remedy is the command of the same name, with this as its subject. */
export function remedySubject(need: Need, { mail }: Board): Subject {
  const { remedy } = need;
  const about = need.kind === 'objection' ? { need, advice: need.subject } : { need };
  switch (remedy.action) {
    case 'nudge':
    case 'pane':
      return { ...about, agent: remedy.agent };
    case 'assign':
      return { ...about, task: remedy.task };
    case 'resolve':
      return { ...about, advice: remedy.advice };
    case 'edit':
      return { ...about, file: remedy.file };
    case 'reply':
      return { ...about, post: mail.posts.find(({ id }) => id === remedy.post) };
    case 'ack':
      return { ...about, message: remedy.message };
    case 'review':
      return { ...about, loop: remedy.loop };
    default:
      return about;
  }
}

function remedyLabel({ kind, remedy }: Need): string {
  if (remedy.action === 'nudge') return `${kind === 'escalation' ? 'pause' : 'nudge'} ${remedy.agent}`;
  const labels: Partial<Record<Remedy['action'], string>> = {
    assign: 'seat',
    resolve: 'resolve',
    edit: 'open file',
    pane: 'go to pane',
    reply: 'reply',
    ack: 'acknowledge',
    review: 'review',
  };
  return labels[remedy.action] ?? remedy.action;
}

function signOf({ kind }: Need): Line[number] {
  if (kind === 'objection') return danger('■ ');
  return NEED_KINDS.indexOf(kind) <= NEED_KINDS.indexOf('stale') ? danger('◆ ') : warning('○ ');
}

type Item = { readonly need: Need } | { readonly warning: string; readonly file?: string };

function subjectOf(item: Item, { board, now }: Look): Subject {
  if (!('need' in item)) {
    return {
      file: item.file,
      detail: { title: 'Warning', lines: (width) => paragraph(item.warning, width) },
    };
  }
  const { need } = item;
  const advice =
    need.kind === 'objection' ? board.session?.advice.find(({ id }) => id === need.subject) : undefined;
  const lines = (width: number): Line[] => [
    [joined([need.subject, `since ${ago(now, need.since)}`])],
    [],
    ...paragraph(need.text, width),
  ];
  const detail =
    advice && board.session
      ? adviceDetail(advice, board.session, now)
      : { title: need.kind.replaceAll('_', ' '), lines };
  return { ...remedySubject(need, board), detail };
}

function lineOf(item: Item, { board, now, keyOf, focus }: Look, width: number, ageWidth: number): Line {
  if (!('need' in item)) {
    return [warning('! '), muted(item.warning.replace(`${board.session?.folder ?? '\0'}/`, ''))];
  }
  const { need } = item;
  const key = keyOf(need.remedy.action);
  const remedy =
    key === null
      ? []
      : [' ', (focus === 'needs' ? keycap : muted)(key), width >= 56 && muted(` ${remedyLabel(need)}`)];
  const since = need.since === null ? '' : age(now, need.since);
  return spread(
    [signOf(need), (width >= 56 || since !== '') && cell(since, ageWidth, 'muted'), need.text],
    remedy,
    width,
  );
}

export function needsPane(look: Look): Pane {
  const { board, keyOf } = look;
  const { needs } = board;
  const items: Item[] = [
    ...needs.map((need) => ({ need })),
    ...board.warnings.map((each) => ({ warning: warningText(each), file: each.file })),
    ...look.warnings.map((text) => ({ warning: text })),
  ];
  const ageWidth = ageColumn(
    look.now,
    needs.map(({ since }) => since),
  );
  const first = needs.length > 0 && look.focus !== 'needs' ? keyOf('remedy') : null;
  return {
    id: 'needs',
    title: [`Needs you${needs.length > 0 ? ` · ${needs.length}` : ''}`],
    status:
      first === null
        ? []
        : [keycap(first), muted(' first, '), keycap(keyOf('next-pane') ?? ''), muted(' to pick')],
    rows: (width) =>
      listRows(items, {
        id: (item) => ('need' in item ? `${item.need.kind} ${item.need.subject}` : item.warning),
        line: (item) => lineOf(item, look, width, ageWidth),
        subject: (item) => subjectOf(item, look),
      }),
    whenEmpty: board.session?.isClosed ? 'This team is closed.' : 'Nothing needs you.',
    wants: Math.min(items.length, 8),
  };
}
