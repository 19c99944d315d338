import { mailSummary } from '../mail/summary.ts';
import { UNKNOWN } from '../names.ts';
import { writeSetHolds } from '../pairing/report.ts';
import type { Session } from '../pairing/session.ts';
import { allHolds } from './holds.ts';
import { groundOf } from './incursions.ts';
import { explanationCommand } from './needs.ts';
import { registrySummary } from './summary.ts';

const MOST_WARNINGS = 5;

/** For each path that an agent is about to edit inside another's hold: whose that is, and what to tell the editor. */
export function groundWarnings(
  root: string,
  session: Session | null,
  agent: string | null,
  paths: readonly string[],
): { owner: string; text: string }[] {
  const registry = registrySummary(root);
  const holds = allHolds(
    { holds: registry.holds, ended: new Set(registry.ended) },
    mailSummary(root).claims,
    session ? writeSetHolds(session) : [],
  );
  const warnings = paths.flatMap((path) => {
    const hold = groundOf({ agent: agent ?? UNKNOWN, path, at: Date.now() }, holds);
    if (!hold) return [];
    const text = `popcorn: ${path} is on ${hold.agent}'s ground (${hold.source} of ${hold.scope}). Explain your edit with: ${explanationCommand(agent ?? 'NAME', hold.agent)}`;
    return { owner: hold.agent, text };
  });
  return warnings.slice(0, MOST_WARNINGS);
}
