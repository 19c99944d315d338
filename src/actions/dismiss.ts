import { LEAD } from '../protocols/names.ts';
import { changeTeam } from '../protocols/pairing/operations/team-write.ts';
import { noticeId } from '../protocols/pairing/rules/skipped-steps.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import type { Need } from '../protocols/report.ts';
import { refuseTeammate } from './only-lead.ts';

/** Records that the lead has seen these notices, which takes them off Needs you. */
export async function dismiss(team: Team, needs: readonly Pick<Need, 'kind' | 'subject'>[]): Promise<void> {
  refuseTeammate('dismisses a notice');
  await changeTeam({ ...team, by: LEAD }, {}, (write) => {
    for (const need of needs) write.event('dismiss', { notice: noticeId(need) });
  });
}
