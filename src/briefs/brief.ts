import { findAgent, type Board } from '../board/board.ts';
import { owedBy } from '../protocols/mail/rules.ts';
import { messageText } from '../protocols/messages/operations.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { openAdvice } from '../protocols/pairing/rules/advice.ts';
import { handoffOf } from '../protocols/pairing/rules/hand-ins.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { excerpt, shellWord } from '../platform/words.ts';
import { independentRules, leadRules, mailboxRules, seatRules } from './rules.ts';

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`## ${title}\n${lines.join('\n')}`] : [];
}

const bullets = (lines: readonly string[]): string[] => lines.map((line) => `- ${line}`);

/** What the files say of an agent's place in the session, in a few lines. */
export function situation(session: Session, name: string | null): string[] {
  const agent = session.teammate(name);
  const task = session.task(agent?.task ?? null) ?? session.currentTask;
  const open = openAdvice(session.advice).toSorted((a, b) => Number(b.isBlocking) - Number(a.isBlocking));
  return [
    `Popcorn XP team ${session.team}, ${session.mode} mode. Its command is ${session.command}.`,
    ...(agent?.role && agent.task ? [`You are ${agent.name}, the ${agent.role} of ${agent.task}.`] : []),
    task
      ? `${task.id}${task.title ? ` ${task.title}` : ''}: driver ${task.driver ?? 'none'}, navigator ${task.navigator ?? 'none'}.`
      : 'No task is under way.',
    ...(task?.doneWhen ? [`Done when: ${task.doneWhen}`] : []),
    ...(agent?.writeSet.length ? [`Your write set: ${agent.writeSet.join(', ')}`] : []),
    ...(agent?.nextAction ? [`Your next action was: ${excerpt(agent.nextAction, 300)}`] : []),
    ...open
      .slice(0, 10)
      .map(
        ({ id, type, isBlocking, text }) =>
          `Open ${type} ${id}${isBlocking ? ' (blocks completion)' : ''}: ${excerpt(text, 300)}`,
      ),
    ...(open.length > 10 ? [`${open.length - 10} more are open: ${session.command} advice-status open`] : []),
  ];
}

function leadBrief(board: Board): string[] {
  return [
    '# You lead a team of coding agents',
    ...section('How to lead', bullets(leadRules(board.session))),
    ...section('Now', bullets(board.session ? situation(board.session, null) : [])),
    ...section(
      'Agents',
      bullets(board.agents.map(({ name, role, liveness }) => `${name}: ${role ?? 'no seat'}, ${liveness}`)),
    ),
    ...section('Needs you', bullets(board.needs.slice(0, 15).map(({ text }) => text))),
  ];
}

function pairBrief(board: Board, session: Session, name: string): string[] {
  const checkpoints = session.logEntries.filter(({ kind }) => kind === 'checkpoint').slice(-5);
  const handoffs = session.teammates.filter(
    (agent) => agent.name === name || agent.task === session.teammate(name)?.task,
  );
  return [
    ...section('Now', bullets(situation(session, name))),
    ...section('Due from you', bullets(findAgent(board, name)?.due.map(({ request }) => request) ?? [])),
    ...section('How the pair works', bullets(seatRules(session, shellWord(name), session.teammate(name)))),
    ...section('Latest checkpoints', bullets(checkpoints.map(({ text }) => excerpt(text, 400)))),
    ...handoffs.flatMap((agent) =>
      section(
        `Handoff from ${agent.name}`,
        handoffOf(session, agent.name)
          ?.split('\n')
          .map((line) => `> ${line}`) ?? [],
      ),
    ),
  ];
}

/** A prompt that starts or resumes an agent from the present state of the files. It changes nothing. */
export function briefFor(board: Board, typed: string): string {
  if (sameAgent(typed, LEAD)) return leadBrief(board).join('\n\n');
  const name = findAgent(board, typed)?.name ?? typed;
  const { mail, holds } = board;
  const session = board.session?.isClosed ? null : board.session;
  const worksAlone =
    !session?.teammate(name) ||
    mail.mailboxes.length > 0 ||
    holds.some(({ source }) => source !== 'write_set');
  const waiting = board.messages.filter(({ to, state }) => sameAgent(to, name) && state === 'queued');
  return [
    `# You are ${name}`,
    ...(session ? pairBrief(board, session, name) : []),
    ...section(
      'Messages for you',
      waiting.map((message) => messageText(message, 2000)),
    ),
    ...(worksAlone
      ? [
          ...section('Sharing the repository', independentRules(shellWord(name))),
          ...section('The mailbox', bullets(mailboxRules(shellWord(name), mail.mailboxes[0]?.path))),
          ...section(
            'Held now',
            bullets(holds.slice(0, 30).map(({ scope, agent }) => `${scope}, by ${agent}`)),
          ),
          ...section('You owe a reply to', bullets(owedBy(mail, name).map(({ id }) => id))),
        ]
      : []),
  ].join('\n\n');
}
