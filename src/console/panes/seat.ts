import { findAgent } from '../../board/board.ts';
import { latestEntries } from '../../board/timeline.ts';
import { readyOf } from '../../protocols/pairing/rules/hand-ins.ts';
import type { Role } from '../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { isPresent } from '../../platform/lists.ts';
import { cell, muted, strong, warning, type Line } from '../terminal/line.ts';
import type { Look } from '../look.ts';
import { textRows, type Pane } from '../pane.ts';
import { livenessLine, MESSAGE_TONES } from '../phrases.ts';
import { entryRows } from './entries.ts';

const TITLES: Record<Role, string> = { driver: 'Driver', navigator: 'Navigator', advisor: 'Advisor' };
/** The Timeline has the rest. */
const SCROLLBACK = 200;

/** Who sits there now. Between tasks it is who sat there last, so that the panes do not go blank. */
export function seatHolder(
  session: Session,
  role: Role,
): { name: string; task: string | null; isPast: boolean } | null {
  const current = session.currentTask;
  const task = current ?? session.task(session.drives.at(-1)?.task ?? null);
  const unseated = session.teammates.find(
    (agent) => agent.role === role && role === 'advisor' && agent.task !== null && agent.task === current?.id,
  );
  const name = task?.[role] ?? unseated?.name;
  return name ? { name, task: task?.id ?? null, isPast: current === null } : null;
}

function factsOf(
  { board }: Look,
  session: Session,
  role: Role,
  name: string,
  task: string | null,
  isPast: boolean,
): Line[] {
  const teammate = session.teammate(name);
  const due = findAgent(board, name)?.due ?? [];
  const ready = teammate && !isPast ? readyOf(session, teammate) : null;
  const nudge = board.messages.findLast(({ to, category }) => to === name && category === 'NUDGE');
  const next = isPast || ready?.notes === teammate?.nextAction ? null : teammate?.nextAction;
  const fact = (label: string, ...value: Line): Line => [cell(label, 5, 'muted'), ...value];
  const state = isPast
    ? `had ${task ?? 'the last task'}, now ${teammate?.phase ?? 'gone'}`
    : `${task ?? ''} ${teammate?.phase?.replaceAll('_', ' ') ?? 'no state declared'}`;
  return [
    fact('task', state),
    next ? fact('next', next) : null,
    role === 'driver' && !isPast
      ? fact('files', teammate?.writeSet.join('  ') || warning('no write set'))
      : null,
    ready ? fact('READY', `${ready.kind}: ${ready.notes}`) : null,
    due.length > 0 ? fact('due', warning(due.map(({ summary }) => summary).join('; '))) : null,
    nudge
      ? fact('nudge', { text: nudge.state, tone: MESSAGE_TONES[nudge.state] }, muted(` ${nudge.text}`))
      : null,
  ].filter(isPresent);
}

export function seatPane(look: Look, session: Session, role: Role): Pane {
  const { board, now, keyOf } = look;
  const holder = seatHolder(session, role);
  if (!holder) {
    const key = session.isClosed ? null : keyOf('assign');
    return {
      id: role,
      title: [TITLES[role]],
      rows: () => textRows([]),
      whenEmpty: `No ${role}.${key ? ` Press ${key} to assign one.` : ''}`,
    };
  }
  const { name, task, isPast } = holder;
  const agent = findAgent(board, name);
  const facts = factsOf(look, session, role, name, task, isPast);
  return {
    id: role,
    title: [`${isPast ? `Last ${role}` : TITLES[role]} · `, strong(name)],
    status: agent && livenessLine(agent, now),
    facts: () => facts,
    rows: (width) =>
      entryRows(
        latestEntries(board.histories, SCROLLBACK, (entry) => entry.agent === name && entry.kind !== 'state'),
        width,
        { showsAgent: false },
      ),
    whenEmpty: 'Nothing from it yet.',
    follows: true,
    subject: { agent: name, ...(task !== null && { task }) },
  };
}
