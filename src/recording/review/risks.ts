import { count, listed } from '../../platform/words.ts';
import { isFixedWithNoChange, unseenPhrase } from '../../protocols/code/report.ts';
import { strayChanges, type StrayChange } from '../../protocols/code/rules/write-set.ts';
import { openEscalations } from '../../protocols/pairing/rules/escalations.ts';
import { doubtsAboutObjections } from '../../protocols/pairing/rules/gate.ts';
import { reviewState } from '../../protocols/pairing/rules/review.ts';
import { lastReviewOf } from '../../protocols/pairing/rules/run.ts';
import { isAnsweredWithNoReason } from '../../protocols/pairing/rules/skipped-steps.ts';
import { isFinished } from '../../protocols/pairing/rules/tasks.ts';
import { verificationState, verificationText } from '../../protocols/pairing/rules/verification.ts';
import type { NeedKind } from '../../protocols/report.ts';
import { gist, typed, verdict, type Phrase } from './blocks.ts';
import type { ReviewedTeam } from './reviewed-team.ts';

// A closed team needs nobody, so what it left open is worked out here and not taken from Needs you.

/** Needs of an open team that bear on the result, and that nothing below repeats. */
const OTHER_NEEDS: readonly NeedKind[] = ['gate_gave_way', 'no_navigator'];

function adviceRisks(team: ReviewedTeam): Phrase[] {
  const { session, code } = team;
  const blocking: Phrase[] = [];
  const doubtful: Phrase[] = [];
  const open: Phrase[] = [];
  for (const advice of session.advice) {
    const { id, type, status, text } = advice;
    const link = team.link(id);
    if (advice.isBlocking) {
      blocking.push([link, ' ', verdict('still blocks', 'danger'), ' ', ...gist(text)]);
    } else if (status === 'OPEN' && type !== 'FYI') {
      open.push([link, ' has no answer: ', ...gist(text)]);
    } else if (isFixedWithNoChange(code, advice)) {
      doubtful.push([link, ' was answered FIXED with no change to the code.']);
    } else if (isAnsweredWithNoReason(advice)) {
      doubtful.push([link, ` was answered ${status} with no reason.`]);
    }
  }
  return [...blocking, ...doubtful, ...open];
}

const MAX_NAMED = 4;

function strayText(changes: readonly StrayChange[]): string {
  const named = changes
    .slice(0, MAX_NAMED)
    .map(
      ({ path, authors }) => `${path} (${authors.length > 0 ? `by ${listed(authors)}` : 'author not known'})`,
    );
  const more = changes.length > MAX_NAMED ? [`${changes.length - MAX_NAMED} more`] : [];
  return ` has changes outside its write set: ${listed([...named, ...more])}.`;
}

function taskRisks(team: ReviewedTeam): Phrase[] {
  const { session, code } = team;
  // A team on the reference script has no verdicts at all.
  const hasVerdicts = session.events.some(({ name }) => name === 'submit');
  return session.tasks.flatMap((task) => {
    const { id, status, navigator, meta } = task;
    if (meta?.taken_back) return [[team.link(id), ': ', ...typed(meta.abandon_note)]];
    // What the lead cut from the plan before anybody began it is no risk.
    if (meta?.plan?.removed) return [];
    const unseen = status === 'done' ? unseenPhrase(code, task) : null;
    const uncommitted = isFinished(status) ? (code.task(id)?.uncommitted ?? []) : [];
    const named = uncommitted.length > MAX_NAMED ? count(uncommitted.length, 'file') : listed(uncommitted);
    const accepted = code.journal.accepted.has(id) ? ' The lead let that pass.' : '';
    const stray = strayChanges(session, code, task);
    const sentences = [
      status === 'open' && ' has not begun.',
      status === 'in_progress' &&
        (reviewState(session, id) ? ' waits for its verdict.' : ' is not finished.'),
      status === 'abandoned' && ' was abandoned.',
      unseen !== null &&
        ` was completed with ${unseen} that ${navigator ?? 'a navigator'} was never shown.${accepted}`,
      status === 'done' &&
        unseen === null &&
        team.lastLook(task)?.wasCompleted &&
        ` was completed unreviewed: ${navigator ?? ''} saw its last lines only afterwards.`,
      status === 'done' &&
        hasVerdicts &&
        !reviewState(session, id) &&
        ' was completed with no verdict of a navigator.',
      stray.length > 0 && strayText(stray),
      uncommitted.length > 0 && ` left ${named} uncommitted.`,
    ];
    return sentences.flatMap((sentence) => (sentence ? [[team.link(id), sentence]] : []));
  });
}

/** What is still open or at risk, the gravest first. */
export function risksOf(team: ReviewedTeam): Phrase[] {
  const { session, board } = team;
  const { verification } = session;
  const isUnverified = verification !== null && verificationState(verification) !== 'passed';
  const lastReview = lastReviewOf(session);
  const wasForced =
    session.isClosed &&
    session.events.findLast(({ name }) => name === 'session_close')?.payload.forced === true;
  return [
    ...doubtsAboutObjections(session).map(({ text }) => text),
    ...(isUnverified ? [`Verification: ${verificationText(verification)}.`] : []),
    ...(lastReview && !lastReview.isApproved && lastReview.objections.length === 0
      ? ['The last reviewer gave no verdict on the whole change.']
      : []),
    ...openEscalations(session).map(({ task, by, text }) => [
      team.link(task),
      ` has an escalation by ${by} with no decision: `,
      ...gist(text),
    ]),
    ...adviceRisks(team),
    ...taskRisks(team),
    ...board.attention.filter(({ kind }) => OTHER_NEEDS.includes(kind)).map(({ text }) => `${text}.`),
    ...(wasForced ? ['The team was closed by force.'] : []),
  ];
}
