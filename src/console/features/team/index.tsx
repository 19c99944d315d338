import type { ReactElement } from 'react';
import { CLIENTS } from '../../../clients/adapters.ts';
import { Refusal } from '../../../platform/errors.ts';
import { listed } from '../../../platform/words.ts';
import { autoModeOf } from '../../../protocols/pairing/auto-mode.ts';
import { confirm, Form, Paragraph, Reader } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import { inGroup, useUi, type Feature, type Ui } from '../../ui.ts';

async function openDown(ui: Ui): Promise<void> {
  const { busyText, down, runningTeam } = await import('../../../actions/team/down.ts');
  const running = await runningTeam(ui.team);
  if (running === null) throw new Refusal(`Team ${ui.team.team} is not up.`);
  // Only a turn that the lead was warned of is cut off.
  const isForced = running.busy.length > 0;
  const panes = listed([...running.agents, 'its console']);
  const question = `End team ${running.team}: ${panes}? ${isForced ? `${busyText(running)}. ` : ''}popcorn up resumes it.`;
  confirm(ui, 'End the team', question, () => down(ui.team, { isForced }));
}

function NudgeAllForm(): ReactElement {
  const { root, board, config } = useUi();
  return (
    <Form
      title="Nudge every agent"
      verb="send"
      fields={[{ name: 'text' }]}
      onSubmit={async ({ text }) => {
        const { nudgeAll } = await import('../../../actions/nudge.ts');
        return nudgeAll(root, board, { text, toTeamInbox: config.agentTeams.writeInbox });
      }}
    />
  );
}

async function switchAuto(ui: Ui): Promise<string | undefined> {
  const { setAuto } = await import('../../../actions/auto.ts');
  const turn = async (isOn: boolean): Promise<string> => {
    await setAuto(ui.team, isOn);
    return `Auto is ${isOn ? 'on' : 'off'}.`;
  };
  if (autoModeOf(ui.board.files)?.pause === null) return turn(false);
  const question = 'Seat each next task with the rotation, and request retros after the last?';
  confirm(ui, 'Auto', question, () => turn(true));
  return undefined;
}

async function switchPause(ui: Ui): Promise<void> {
  const { pauseTeam, resumeTeam } = await import('../../../actions/pause.ts');
  const { team, session } = ui;
  if (session.pausedAt === null && !session.isShuttingDown) {
    confirm(
      ui,
      'Pause',
      'Hold every agent before its next tool call? That costs nothing while it lasts.',
      () => pauseTeam(team),
    );
  } else {
    const question = session.isShuttingDown
      ? 'Call the shutdown off, and let the team go on?'
      : 'Let the team go on?';
    confirm(ui, 'Resume', question, () => resumeTeam(team));
  }
}

async function openRemove(ui: Ui, subject: Subject): Promise<void> {
  const { removeAgent } = await import('../../../actions/team/remove.ts');
  const { team, session } = ui;
  const names = session.teammates.filter(({ phase }) => phase !== 'shutdown').map(({ name }) => name);
  ui.open(
    <Form
      title="Remove an agent"
      verb="remove"
      fields={[{ name: 'agent', choices: names, initial: names.find((name) => name === subject.agent) }]}
      preview="This ends its pane, even in the middle of a turn, and hands its seat to one who is free."
      onSubmit={({ agent }) => removeAgent(team, agent, { isForced: true })}
    />,
  );
}

async function repairHooks(ui: Ui, { need }: Subject): Promise<void> {
  const { installHooks } = await import('../../../actions/team/hook-settings.ts');
  const { hookFault } = await import('../../../clients/settings-faults.ts');
  const broken = CLIENTS.filter((client) =>
    need ? client === need.subject : hookFault(ui.root, client)?.isRepairable,
  );
  if (broken.length === 0) throw new Refusal('No hooks need to be installed again.');
  const lines: string[] = [];
  for (const client of broken) lines.push(...(await installHooks(ui.root, client)).lines);
  ui.open(<Reader title="The hooks can run again" body={<Paragraph>{lines.join('\n')}</Paragraph>} />);
}

export const team: Feature = {
  commands: inGroup('Running the team', { writes: true, needs: 'project' }, [
    {
      id: 'team-up',
      keys: ['U'],
      does: 'Start a team in tmux, or what is missing of this one',
      hint: 'start a team',
      isApt: ({ board }) => board.session?.isClosed !== false,
      run: async (ui) => (await import('./start.tsx')).openStart(ui),
    },
    {
      id: 'restart',
      keys: ['S'],
      does: "Restart the selected agent's client, resumed or afresh",
      needs: 'team',
      hint: 'restart',
      isApt: (_, { need }) => ['failed', 'exited', 'context_low'].includes(need?.kind ?? ''),
      remedy: ({ remedy }) => (remedy.action === 'restart' && remedy.isFresh ? 'restart afresh' : 'restart'),
      run: async (ui, subject) => (await import('./restart.tsx')).openRestart(ui, subject),
    },
    { id: 'team-down', keys: ['Q'], does: "End the team's panes", run: openDown },
    {
      id: 'auto',
      keys: ['Z'],
      does: 'Switch auto on or off: each next task is seated for you',
      needs: 'team',
      run: switchAuto,
    },
    {
      id: 'pause-team',
      keys: ['space'],
      does: 'Pause the team, or let it go on',
      needs: 'team',
      hint: 'resume',
      isApt: ({ board }) => Boolean(board.session?.pausedAt),
      run: switchPause,
    },
    { id: 'remove-agent', keys: [], does: 'Remove an agent from the team', needs: 'team', run: openRemove },
    { id: 'nudge-all', keys: ['b'], does: 'Nudge every agent', run: (ui) => ui.open(<NudgeAllForm />) },
    {
      id: 'hooks',
      keys: [],
      does: 'Install again the hooks that cannot run',
      remedy: () => 'install again',
      run: repairHooks,
    },
  ]),
};
