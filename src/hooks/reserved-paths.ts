import { isInMailbox, isOutboxPath } from '../protocols/mail/mailboxes.ts';
import { handleOf } from '../protocols/mail/post.ts';
import { mailSummary } from '../protocols/mail/summary.ts';
import { sameAgent, UNKNOWN } from '../protocols/names.ts';
import { writeSetHolds } from '../protocols/pairing/report.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { allHolds } from '../board/holds.ts';
import { invadedHold } from '../protocols/holds/incursions.ts';
import { explanationCommand } from '../protocols/holds/needs.ts';
import { readRegistry } from '../protocols/holds/registry.ts';

const MAX_WARNINGS = 5;

/** For each path that an agent is about to edit in another's hold or outbox: whose that is, and what to tell the editor. */
export function reservedPathWarnings(
  root: string,
  session: Session | null,
  agent: string | null,
  paths: readonly string[],
): { owner: string; text: string }[] {
  const registry = readRegistry({ root, team: session?.team ?? null });
  const holds = allHolds(registry, mailSummary(root).claims, session ? writeSetHolds(session) : []);
  const warnings = paths.flatMap((path) => {
    const handle = isOutboxPath(path) && isInMailbox(root, path) ? handleOf(path) : null;
    if (handle !== null && agent !== null && !sameAgent(handle, agent)) {
      return { owner: handle, text: `popcorn: ${path} is ${handle}'s outbox. Write only in your own.` };
    }
    const hold = invadedHold({ agent: agent ?? UNKNOWN, path, at: Date.now() }, holds);
    if (!hold) return [];
    const text = `popcorn: ${path} is in ${hold.agent}'s reserved paths (${hold.source} of ${hold.scope}). Explain your edit with: ${explanationCommand(agent ?? 'NAME', hold.agent)}`;
    return { owner: hold.agent, text };
  });
  return warnings.slice(0, MAX_WARNINGS);
}
