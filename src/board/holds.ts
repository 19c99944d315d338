import { mailOf } from '../protocols/mail/mail.ts';
import { claimsOf } from '../protocols/mail/rules.ts';
import { isTeammate, sameAgent } from '../protocols/names.ts';
import { editsOf } from '../protocols/pairing/formats/edits.ts';
import { writeSetHolds } from '../protocols/pairing/report.ts';
import { editLogOf, sessionOf } from '../protocols/pairing/session.ts';
import { nudgeRemedy, type Hold, type Need } from '../protocols/report.ts';
import {
  incursionsAmong,
  isExpired,
  silentIncursions,
  type Incursion,
} from '../protocols/holds/incursions.ts';
import { registryOf } from '../protocols/holds/registry.ts';
import { memoEach } from '../platform/memo.ts';
import type { Files } from '../files/reading/files.ts';
import { shellWord } from '../platform/words.ts';
import type { Facts } from './facts.ts';

/** The one model of holds: reservations, mailbox claims and drivers' write sets. */
export const holdsOf = memoEach((files: Files): readonly Hold[] => {
  const registry = registryOf(files);
  const session = sessionOf(files);
  const all = [
    ...registry.holds,
    ...claimsOf(mailOf(files)).claims,
    ...(session ? writeSetHolds(session) : []),
  ];
  return all.filter((hold) => !registry.hasEnded(hold));
});

const allIncursions = memoEach(incursionsAmong);

export function incursionsAt(holds: readonly Hold[], now: number): Incursion[] {
  return allIncursions(holds).filter(
    ({ held, invading }) => !isExpired(held, now) && !isExpired(invading, now),
  );
}

export function incursionNeed({ held, invading }: Incursion): Need {
  return {
    kind: 'incursion',
    subject: invading.scope,
    text: `${invading.agent}'s ${invading.scope} overlaps ${held.agent}'s ${held.scope}`,
    since: invading.since,
    remedy: nudgeRemedy(
      invading.agent,
      `Your ${invading.scope} overlaps ${held.agent}'s ${held.scope}. Agree with them who edits what, or release it.`,
    ),
  };
}

export function explanationCommand(editor: string, owner: string): string {
  return `popcorn agent send "what and why" --as ${shellWord(editor)} --to ${shellWord(owner)} --category INFO`;
}

export function silentIncursionNeeds(
  files: Files,
  messages: Facts['messages'],
  others: readonly Need[],
): Need[] {
  const holds = holdsOf(files);
  const edits =
    holds.length === 0
      ? []
      : editsOf(editLogOf(files)).filter(({ isEdit, agent }) => isEdit && isTeammate(agent));
  const isToldAlready = (agent: string): boolean =>
    others.some(({ kind, subject }) => kind === 'outside_write_set' && sameAgent(subject, agent));
  return silentIncursions(edits, holds, messages)
    .filter(({ edit, hold }) => !(hold.source === 'write_set' && isToldAlready(edit.agent)))
    .slice(-20)
    .map(({ edit: { agent, path, at }, hold }) => ({
      kind: 'silent_incursion',
      subject: path,
      text: `${agent} edited ${path} inside ${hold.agent}'s hold, and has not said why`,
      since: at,
      remedy: nudgeRemedy(
        agent,
        `You edited ${path}, which ${hold.agent} holds. Explain it: ${explanationCommand(agent, hold.agent)}`,
      ),
    }));
}
