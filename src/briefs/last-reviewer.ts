import { linesOf } from '../platform/words.ts';
import { flagsOf } from '../protocols/pairing/rules/review.ts';
import type { LastReview } from '../protocols/pairing/rules/run.ts';
import { verificationText } from '../protocols/pairing/rules/verification.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { readerMarker } from './reader.ts';

export const HOW_TO_JUDGE = [
  'Give your verdict with one of these, and end your turn:',
  '- pair approve "what you checked"',
  '- pair advise objection "FILE: what is wrong, and how it shows". One for each fault; join them with &&. The pair fixes them as one more task, and you are not asked again.',
  'A caveat for the lead that needs no fix goes before that: pair flag "TEXT"',
].join('\n');

const indented = (text: string): string[] => (text ? linesOf(text.trim()).map((line) => `  ${line}`) : []);

/** It is given the plan, and nothing of how the pair argued its way there. */
export function lastReviewerBrief(session: Session, { reviewer, base }: LastReview): string {
  const { team, goal, tasks, verification } = session;
  const plan = tasks.flatMap(({ id, title, description, doneWhen, status }) => [
    `- ${id} ${title ?? ''}${status === 'abandoned' ? ' (dropped)' : ''}`,
    ...indented(description ?? ''),
    ...indented(doneWhen ? `Done when: ${doneWhen}` : ''),
  ]);
  const flags = flagsOf(session).map(({ text }) => `- ${text}`);
  const parts = [
    `# You are the last reviewer\n${readerMarker({ team, agent: reviewer })}`,
    `Two agents have carried out the plan below on this branch. Read the whole change against it: git diff ${base.slice(0, 12)} HEAD`,
    'Look for what the plan asks and the change lacks, for bugs, and for tasks that do not fit together. Object only to what must be fixed before merging, and not to style. Change no file. Nobody is there to answer a question.',
    verification?.last && `The checks need no second run: ${verificationText(verification)}.`,
    HOW_TO_JUDGE,
    `## The plan${goal ? `: ${goal.title}` : ''}`,
    goal?.background,
    plan.join('\n'),
    flags.length > 0 && `## Already flagged for the lead\n${flags.join('\n')}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}
