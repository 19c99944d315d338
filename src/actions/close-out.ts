import type { Category } from '../protocols/messages/messages.ts';
import { queueMessage } from '../protocols/messages/operations.ts';
import { LEAD } from '../protocols/names.ts';
import { markRetrosRequested, markShutdown } from '../protocols/pairing/operations/lifecycle.ts';
import { changeTeam, type Actor, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { RETRO_REQUEST, shutdownRequest } from '../protocols/pairing/rules/closing.ts';
import { retroRoll } from '../protocols/pairing/rules/notes.ts';

function tell({ batch, session, by }: TeamWrite, to: string, category: Category, text: string): string {
  queueMessage(batch, { from: by ?? LEAD, to, category, text, team: session.team });
  return to;
}

/** Asks for retros, by the marker and through the inboxes. Gives who was asked; null when they had been asked before. */
export function askForRetros(write: TeamWrite): string[] | null {
  if (!markRetrosRequested(write)) return null;
  const owing = retroRoll(write.session).filter(({ retro, hasHandoff }) => retro === null && !hasHandoff);
  return owing.map(({ agent }) => tell(write, agent, 'RETRO', RETRO_REQUEST));
}

/** The lead asks, unless `actor` names someone else. */
export function requestRetros(actor: Actor): Promise<string[] | null> {
  return changeTeam({ ...actor, by: actor.by ?? LEAD }, {}, askForRetros);
}

/** Asks every agent that is still there to shut down. Gives who was asked; null when they had been asked before. */
export function requestShutdown(actor: Actor): Promise<string[] | null> {
  return changeTeam({ ...actor, by: actor.by ?? LEAD }, {}, (write) => {
    if (!markShutdown(write)) return null;
    const present = write.session.teammates.filter(
      ({ declared, phase }) => declared !== null && phase !== 'shutdown',
    );
    return present.map((agent) => tell(write, agent.name, 'SHUTDOWN', shutdownRequest(write.session, agent)));
  });
}
