import type { Agent } from '../../board/agents.ts';
import type { Board } from '../../board/board.ts';
import { sameAgent } from '../../protocols/names.ts';
import { clamp } from '../../platform/lists.ts';
import { cell, muted, warning, type Line } from '../terminal/line.ts';
import type { Look } from '../look.ts';
import { listRows, type Detail, type Pane } from '../pane.ts';
import { age, ageColumn, ago, labelled, LIVENESS, sparkline, widest } from '../phrases.ts';

const SEAT_ORDER = ['driver', 'navigator', 'advisor'];

function rank({ role, isOff }: Agent): number {
  const seat = SEAT_ORDER.indexOf(role ?? '');
  return isOff ? SEAT_ORDER.length + 1 : seat === -1 ? SEAT_ORDER.length : seat;
}

function agentDetail(agent: Agent, board: Board, now: number): Detail {
  const { name, role, task, phase, liveness, lastSign, activity, due, pane } = agent;
  const teammate = board.session?.teammate(name);
  const messages = board.messages.filter(({ to }) => sameAgent(to, name)).slice(-5);
  return {
    title: name,
    lines: (width) => [
      ...labelled(
        'liveness',
        `${liveness}: ${lastSign ? `last sign of life was ${lastSign.what}, ${ago(now, lastSign.at)}` : 'never heard from'}`,
        width,
      ),
      ...labelled('activity', `${sparkline(activity)}  a minute each`, width),
      ...labelled('seat', [role, task, phase].filter(Boolean).join(', '), width),
      ...labelled('next', teammate?.nextAction, width),
      ...labelled(
        'holds',
        board.holds
          .filter((hold) => sameAgent(hold.agent, name))
          .map(({ scope }) => scope)
          .join(', '),
        width,
      ),
      ...labelled('pane', pane, width),
      ...due.flatMap(({ summary }) => labelled('due', summary, width, 'warning')),
      ...messages.flatMap(({ state, category, text }) => labelled(state, `${category}: ${text}`, width)),
    ],
  };
}

export function agentsPane({ board, now }: Look): Pane {
  const agents = board.agents.toSorted((a, b) => rank(a) - rank(b));
  const nameWidth = widest(
    agents.map(({ name }) => name),
    14,
  );
  const stateWidth = widest(
    agents.map(({ liveness }) => liveness),
    9,
  );
  const signWidth = widest(
    agents.map(({ lastSign }) => lastSign?.what ?? 'never'),
    10,
  );
  const ageWidth = ageColumn(
    now,
    agents.map(({ lastSign }) => lastSign?.at),
  );
  const line = ({ name, role, liveness, lastSign, activity, due }: Agent, width: number): Line => {
    const { text, tone } = LIVENESS[liveness];
    // A line is cut at its end, where the newest minute is, so the oldest go instead.
    const room = width - nameWidth - stateWidth - ageWidth - signWidth - 7;
    const minutes = width >= 72 ? activity.length : clamp(room, 1, 6);
    return [
      { text: `${text} `, tone },
      cell(name, nameWidth, liveness === 'off' ? 'muted' : 'text'),
      width >= 72 && cell(role ?? '', 9, 'muted'),
      cell(liveness, stateWidth, tone),
      cell(lastSign ? age(now, lastSign.at) : '', ageWidth),
      cell(lastSign?.what ?? 'never', signWidth, 'muted'),
      muted(`${sparkline(activity.slice(-minutes))} `),
      width >= nameWidth + 40 && warning(due.map(({ summary }) => summary).join('; ')),
    ];
  };
  return {
    id: 'agents',
    title: ['Agents'],
    rows: (width) =>
      listRows(agents, {
        id: ({ name }) => name,
        line: (agent) => line(agent, width),
        subject: (agent) => ({
          agent: agent.name,
          ...(agent.task !== null && { task: agent.task }),
          detail: agentDetail(agent, board, now),
        }),
      }),
    whenEmpty: 'No agent has joined yet.',
    wants: Math.min(agents.length, 10),
  };
}
