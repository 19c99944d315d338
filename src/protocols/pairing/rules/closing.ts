import { isPresent } from '../../../platform/lists.ts';
import { listed, shellWord } from '../../../platform/words.ts';
import type { Due } from '../../report.ts';
import type { Session } from '../session.ts';
import { blockingAdvice } from './advice.ts';
import { isToRetire, owesHandoff, owesRetro } from './notes.ts';
import type { Teammate } from './teammates.ts';

// What is due from an agent when the session, or its own context, comes to an end.

export type Rule = (session: Session, agent: Teammate, as: string) => Due | false;

export const RETRO_COMMAND = 'pair retro "what helped or hindered in how you worked together"';
export const RETRO_REQUEST = `Hand in your retro, about the process and not the code: ${RETRO_COMMAND}`;

export function shutdownRequest(session: Session, { name, role }: Teammate): string {
  const open = blockingAdvice(session.advice).map(({ id }) => id);
  const first = open.length > 0 ? `Resolve ${listed(open.slice(0, 5))} first. ` : '';
  return `The session is shutting down. ${first}Finish your step, then run: ${session.command} state ${shellWord(name)} ${role ?? 'navigator'} shutdown -`;
}

const RULES: readonly Rule[] = [
  (session, { name }) =>
    owesRetro(session, name) && { code: 'retro_due', summary: 'retro not handed in', request: RETRO_REQUEST },
  (session, agent) =>
    session.isShuttingDown &&
    agent.phase !== 'shutdown' && {
      code: 'shutdown',
      summary: 'has not shut down',
      request: shutdownRequest(session, agent),
    },
  (session, { name }, as) =>
    owesHandoff(session, name) && {
      code: 'handoff_due',
      summary: 'handoff due after compaction',
      request: `Your context was compacted. Run ${session.command} handoff ${as}, fill in the file that it names, and stop.`,
    },
  (session, { name }) =>
    isToRetire(session, name) && {
      code: 'retire_due',
      summary: 'compacted, and its handoff is in',
      request:
        'Your handoff is in, and a fresh teammate goes on from it. Tell the lead where it is, and stop.',
    },
];

export function closingDue(session: Session, agent: Teammate): Due[] {
  return RULES.map((rule) => rule(session, agent, shellWord(agent.name))).filter(isPresent);
}
