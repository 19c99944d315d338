import { useMemo, type ReactElement } from 'react';
import { agentsText, parseAgents } from '../../../actions/team/lineup.ts';
import { defaultTeam, offeredLineups } from '../../../actions/team/offers.ts';
import { up } from '../../../actions/team/up.ts';
import { attempt } from '../../../platform/errors.ts';
import { findProject } from '../../../platform/project.ts';
import { checkTmux, enter } from '../../../platform/tmux-sessions.ts';
import type { Pane } from '../../../platform/tmux-pane.ts';
import { isOwnPane } from '../../../platform/tmux.ts';
import { autoModeOf } from '../../../protocols/pairing/auto-mode.ts';
import { loadPlan } from '../../../protocols/pairing/plan.ts';
import { describePlan } from '../../../protocols/pairing/plan/describe.ts';
import { Dialog, Form, Paragraph, Scroll } from '../../components/index.ts';
import { useUi, type Ui } from '../../ui.ts';
import { BY_SECTION, GROUPING, planPath } from '../workflow/plan.tsx';

/** What was installed and allowed, for the lead to read before the team's panes take the screen. */
function Started({ lines, pane }: { lines: readonly string[]; pane: Pane }): ReactElement {
  const { host } = useUi();
  const go = isOwnPane(pane) ? {} : { word: 'go to the team', run: () => host.lend(() => enter(pane)) };
  return (
    <Dialog title="The team is up" keys={[{ key: 'enter', closes: true, ...go }]}>
      <Scroll>
        <Paragraph>{lines.join('\n')}</Paragraph>
      </Scroll>
    </Dialog>
  );
}

/** How the plan is read, as soon as its path is typed. Enter gives the cause when it cannot be. */
function Reading({ typed, bySection }: { typed: string; bySection: boolean }): ReactElement | null {
  const { root } = useUi();
  const plan = useMemo(
    () => attempt(() => loadPlan(planPath(findProject(root).checkout, typed), { bySection })),
    [root, typed, bySection],
  );
  return plan ? <Paragraph>{describePlan(plan).join('\n')}</Paragraph> : null;
}

function StartForm({ team, offers }: { team: string; offers: string[] }): ReactElement {
  const ui = useUi();
  const isAuto = autoModeOf(ui.board.files) !== null && ui.board.session?.team === team;
  return (
    <Form<'offer' | 'agents' | 'team' | 'plan' | 'verify' | 'auto' | 'grouping'>
      title="Start a team"
      verb="start"
      fields={({ offer = offers[0], plan }) => [
        { name: 'offer', label: 'found', choices: offers },
        { name: 'agents', initial: offer, placeholder: 'NAME=CLIENT[:MODEL], …' },
        { name: 'team', initial: team },
        { name: 'plan', placeholder: 'a Markdown file that lists the tasks' },
        { name: 'verify', placeholder: 'a command that must pass, such as npm test' },
        ...(isAuto ? [] : [{ name: 'auto' as const, choices: ['off', 'on'] }]),
        ...(plan ? [GROUPING] : []),
      ]}
      preview={({ agents, plan, grouping }) => (
        <>
          <Paragraph tone="muted">{`Enter installs the hooks, and starts in tmux whichever of these is not running: ${agents}`}</Paragraph>
          <Reading typed={plan} bySection={grouping === BY_SECTION} />
        </>
      )}
      onSubmit={async (values) => {
        const project = findProject(ui.root);
        const plan = values.plan.trim();
        const request = {
          team: values.team.trim(),
          agents: parseAgents(values.agents),
          planFile: plan === '' ? undefined : planPath(project.checkout, plan),
          bySection: values.grouping === BY_SECTION,
          verify: values.verify.trim() || undefined,
          isAuto: values.auto === 'on',
        };
        const lines: string[] = [];
        const { pane } = await up(project, request, (line) => lines.push(line));
        ui.source.live?.show(null);
        ui.open(<Started lines={lines} pane={pane} />);
        return '';
      }}
    />
  );
}

export async function openStart(ui: Ui): Promise<void> {
  const { root, board } = ui;
  await checkTmux();
  const team = board.session?.isClosed === false ? board.session.team : defaultTeam(findProject(root));
  ui.open(<StartForm team={team} offers={offeredLineups({ root, team }).map(agentsText)} />);
}
