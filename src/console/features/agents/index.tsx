import { findAgent } from '../../../board/board.ts';
import { Refusal } from '../../../platform/errors.ts';
import { printable } from '../../../platform/sanitize.ts';
import { cell, Menu, type MenuAction } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import { clipboardSequence } from '../../terminal/notices.ts';
import { inGroup, type Feature, type Ui } from '../../ui.ts';
import { agentOf, openNudge } from './nudge.tsx';

async function goToPane(ui: Ui, subject: Subject): Promise<string> {
  // A need is about one agent, and the driver is no stand-in for it.
  if (subject.need && !findAgent(ui.board, subject.agent ?? null)) {
    throw new Refusal('popcorn does not know the pane of that agent.');
  }
  const { jumpToAgent } = await import('../../../actions/team/jump.ts');
  return jumpToAgent(ui.board, agentOf(ui, subject));
}

async function openBind(ui: Ui, subject: Subject): Promise<void> {
  const { name, binding } = agentOf(ui, subject);
  const { listPanes } = await import('../../../platform/tmux.ts');
  const { bindPane } = await import('../../../actions/team/bind.ts');
  const bind = (word: string, pane: string | null): MenuAction => ({
    word,
    closes: true,
    run: () => bindPane(ui.root, ui.board, name, pane),
  });
  const panes = (await listPanes()).filter(({ id }) => id !== process.env.TMUX_PANE);
  const choices = panes.map(({ id, place, command }) => ({
    cells: [cell(id), cell(place, 'muted')],
    text: id === binding?.pane ? `${command} (bound)` : command,
    action: bind('bind', id),
  }));
  const none = { text: 'No pane', action: bind('unbind', null) };
  ui.open(<Menu title={`Type ${name}'s nudges into`} choices={[...choices, none]} />);
}

async function copyBrief(ui: Ui, subject: Subject): Promise<string> {
  const { name } = agentOf(ui, subject);
  const { briefFor } = await import('../../../briefs/brief.ts');
  ui.host.send(clipboardSequence(printable(briefFor(ui.board, name))));
  return `Sent ${name}'s brief to your terminal's clipboard.`;
}

export const agents: Feature = {
  commands: inGroup('Reaching agents', { needs: 'project' }, [
    {
      id: 'nudge',
      keys: ['n'],
      does: 'Nudge the selected agent, by default the driver',
      writes: true,
      hint: 'nudge',
      isApt: ({ board, state }) =>
        board.agents.length > 0 && !board.session?.isClosed && !['tasks', 'loops'].includes(state.view),
      remedy: ({ remedy }) => ('agent' in remedy ? `nudge ${remedy.agent}` : 'nudge'),
      run: (ui, subject) => openNudge(ui, subject),
    },
    {
      id: 'pane',
      keys: ['p'],
      does: "Go to the agent's tmux pane",
      remedy: () => 'go to pane',
      run: goToPane,
    },
    {
      id: 'bind',
      keys: ['P'],
      does: 'Bind the agent to a tmux pane, for its nudges',
      writes: true,
      run: openBind,
    },
    { id: 'brief', keys: ['y'], does: "Copy the agent's brief", run: copyBrief },
  ]),
};
