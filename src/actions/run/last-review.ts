import { Refusal } from '../../platform/errors.ts';
import { count, linesOf } from '../../platform/words.ts';
import { LEAD, sameAgent } from '../../protocols/names.ts';
import { checkText } from '../../protocols/pairing/operations/checks.ts';
import { createTask } from '../../protocols/pairing/operations/tasks.ts';
import { changeTeam } from '../../protocols/pairing/operations/team-write.ts';
import { lastReviewOf } from '../../protocols/pairing/rules/run.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { newTaskId } from '../assignment.ts';

// After the last task, an agent that is not of the team reads the whole change. It holds no seat, and owes no retro.

export function openLastReview(team: Team, base: string): Promise<void> {
  return changeTeam({ ...team, by: LEAD }, {}, (write) => {
    let agent = 'reviewer';
    while (write.session.teammate(agent)) agent = `last-${agent}`;
    write.event('last_review', { stage: 'start', agent, base });
  });
}

/** Gives what the reviewer is to be told. */
export function giveVerdict(
  team: Team,
  agent: string,
  stage: 'approval' | 'objection',
  text: string,
): Promise<string> {
  if (stage === 'objection' || text !== '') checkText(text, stage);
  return changeTeam(team, {}, (write) => {
    const review = lastReviewOf(write.session);
    if (!review || !sameAgent(review.reviewer, agent) || review.isOver || review.isApproved) {
      throw new Refusal('The last review is over. End your turn.');
    }
    if (stage === 'approval' && review.objections.length > 0) {
      throw new Refusal(`Your verdict is ${count(review.objections.length, 'objection')}. End your turn.`);
    }
    if (!review.objections.includes(text)) write.event('last_review', { stage, agent, text });
    return stage === 'approval'
      ? 'Approved. End your turn.'
      : 'The pair gets this when you end your turn. Raise any other objection first.';
  });
}

/** Its objections become one more task. */
export function closeLastReview(team: Team): Promise<void> {
  return changeTeam({ ...team, by: LEAD }, { changesSeats: true }, (write) => {
    const { reviewer, objections = [] } = lastReviewOf(write.session) ?? {};
    const task = objections.length > 0 ? newTaskId(write.session) : undefined;
    write.event('last_review', { stage: 'end', agent: reviewer, task });
    if (task === undefined) return;
    const title = "Answer the last reviewer's objections";
    createTask(write, task, title);
    const list = objections.map((text) => `- ${linesOf(text.trim()).join('\n  ')}`);
    write.setMeta(task, {
      title,
      description: ['A reviewer has read the whole change against the plan, and objects:', ...list].join(
        '\n',
      ),
      done_when: 'Each is fixed, or flagged for the lead with the reason why it is not.',
    });
  });
}
