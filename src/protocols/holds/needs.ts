import type { Files } from '../../files/reading/files.ts';
import { shellWord } from '../../platform/words.ts';
import type { Message } from '../messages/messages.ts';
import { isTeammate, sameAgent } from '../names.ts';
import { editsOf } from '../pairing/formats/edits.ts';
import { editLogOf } from '../pairing/session.ts';
import { nudgeRemedy, type Need } from '../report.ts';
import type { Hold } from './hold.ts';
import { silentIncursions, type Incursion } from './incursions.ts';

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
  holds: readonly Hold[],
  messages: readonly Message[],
  others: readonly Need[],
): Need[] {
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
