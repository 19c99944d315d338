import { identifyMainSession } from './main-session.ts';
import { teammateName } from './self-naming.ts';
import type { Identity, Sender } from './sender.ts';
import { identifySubagent } from './subagent.ts';

/** Who the event is from. Null for the lead's own conversation, and for anyone who is not known to be an agent. */
export function identify(sender: Sender): Identity | null {
  if (sender.event.agent_id !== '') return identifySubagent(sender);
  // A lead's session sends such events about its teammates too, so this ties no session.
  const teammate = teammateName(sender.event.teammate_name);
  return teammate === null ? identifyMainSession(sender) : { name: teammate, isInTeam: true };
}
