import { Refusal } from '../../../platform/errors.ts';
import { openEscalations } from '../../../protocols/pairing/rules/escalations.ts';
import { doubtsAboutObjections } from '../../../protocols/pairing/rules/gate.ts';
import { isNotice } from '../../../protocols/pairing/rules/skipped-steps.ts';
import { HOME } from '../../store.ts';
import type { Subject } from '../../subject.ts';
import { inGroup, type Feature, type Ui } from '../../ui.ts';
import { openDecide } from './decide.tsx';
import { openPlan } from './plan.tsx';
import { openSettle } from './settle.tsx';
import { openSummary } from './summary.tsx';
import { openVerification, VerificationKeeper } from './verification.tsx';

/** The selected notice, or else the only one. */
async function dismissNotice(ui: Ui, { need }: Subject): Promise<string> {
  const { dismiss } = await import('../../../actions/dismiss.ts');
  const notices = ui.board.needs.filter(isNotice);
  const meant = need
    ? notices.filter(({ kind, subject }) => kind === need.kind && subject === need.subject)
    : notices;
  const [notice, another] = meant;
  if (!notice && need) throw new Refusal('That is no notice: it stays until its cause is gone.');
  if (!notice) throw new Refusal('There is no notice to dismiss.');
  if (another) throw new Refusal('Select the notice in Needs you first.');
  await dismiss(ui.team, meant);
  return `Dismissed: ${notice.text}`;
}

const isRemedyOf =
  (action: string) =>
  ({ need }: Subject): boolean =>
    need?.remedy.action === action;

export const workflow: Feature = {
  Background: VerificationKeeper,
  commands: inGroup('Leading', { needs: 'team', writes: true }, [
    {
      id: 'plan',
      keys: ['T'],
      does: 'Read a Markdown plan into tasks, or follow its edits',
      hint: 'plan',
      isApt: ({ session }) => session.tasks.length === 0,
      run: openPlan,
    },
    {
      id: 'decide',
      keys: ['w'],
      does: 'Decide an escalation: redirect, reset or continue',
      hint: 'decide',
      isAbout: isRemedyOf('decide'),
      isApt: ({ session }) => openEscalations(session).length > 0,
      run: openDecide,
    },
    {
      id: 'settle',
      keys: ['W'],
      does: 'Settle what may be an objection and cannot be read',
      hint: 'settle',
      isAbout: isRemedyOf('settle'),
      isApt: ({ session }) => doubtsAboutObjections(session).length > 0,
      run: openSettle,
    },
    {
      id: 'dismiss',
      keys: ['I'],
      does: 'Dismiss the selected notice of a skipped step',
      hint: 'dismiss',
      isAbout: ({ need }) => need !== undefined && isNotice(need),
      isApt: (_, { need }) => need !== undefined && isNotice(need),
      run: dismissNotice,
    },
    {
      id: 'verify',
      keys: ['V'],
      does: "Run the team's verification, or read its last result",
      hint: 'verify',
      isAbout: isRemedyOf('verify'),
      isApt: ({ state, session }) => state.view === HOME && session.verification !== null,
      run: openVerification,
    },
    {
      id: 'summary',
      keys: ['E'],
      does: 'The technical summary: what was done, what was found, what remains',
      hint: 'summary',
      writes: false,
      isApt: ({ session }) => session.isClosed,
      run: openSummary,
    },
  ]),
};
