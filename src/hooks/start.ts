import { standing } from '../briefs/situation.ts';
import { readBinding } from '../protocols/identity/client-sessions.ts';
import { owedReminder } from '../protocols/mail/summary.ts';
import { readSession } from '../protocols/pairing/operations/team-write.ts';
import { owesHandoff } from '../protocols/pairing/rules/notes.ts';
import { shellWord } from '../platform/words.ts';
import type { HookCall } from './call.ts';
import { hasPairOnPath } from '../protocols/launcher.ts';
import { whatNext } from '../protocols/pairing/rules/what-next.ts';

function statement({ place: { root, team }, agent, event }: HookCall): string {
  const brief = `popcorn brief ${agent === null ? 'NAME' : shellWord(agent)}`;
  if (team === null) return `popcorn: other agents share this repository. Before you edit, run: ${brief}`;
  // The brief follows at once, and says all this.
  if (agent !== null && event.subagent === '' && event.cause === 'startup' && hasPairOnPath(root)) return '';
  const session = readSession({ root, team });
  const whoAreYou =
    event.subagent === '' && readBinding(root, event.session)?.isCleared !== true
      ? 'If you lead this team, run: popcorn brief lead'
      : `If you are one of this team, say who with: ${session.command} state NAME ROLE PHASE TASK`;
  const handoff =
    agent !== null && owesHandoff(session, agent)
      ? [`Your context was compacted. Write your handoff now: ${session.command} handoff ${shellWord(agent)}`]
      : [];
  return [
    standing(session, agent),
    ...handoff,
    agent === null ? whoAreYou : `For the whole brief: ${session.command} brief ${shellWord(agent)}`,
    // A subagent has just been given its brief.
    ...(agent !== null && event.kind === 'start' ? [`Next: ${whatNext(session, agent)}`] : []),
  ].join('\n');
}

/** For an agent that is starting: the session's state in a few lines, and what it owes in the mailbox. */
export function greeting(call: HookCall): string {
  const owed = call.agent === null ? null : owedReminder(call.place.root, call.agent);
  return [statement(call), owed].filter(Boolean).join('\n');
}
