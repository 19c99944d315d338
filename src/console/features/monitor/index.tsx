import { useEffect } from 'react';
import { Refusal } from '../../../platform/errors.ts';
import { sameAgent } from '../../../protocols/names.ts';
import { boardAt } from '../../../board/board.ts';
import { Notifier } from '../../../board/notifier.ts';
import { SECOND } from '../../../platform/time.ts';
import type { Subject } from '../../subject.ts';
import { inGroup, useUi, type Feature, type Ui } from '../../ui.ts';
import { agentOf } from '../agents/nudge.tsx';
import { NeedEvidence } from './AgentDetail.tsx';
import { CatchUp } from './CatchUp.tsx';
import { openHandOver } from './hand-over.tsx';
import { LivePane } from './LivePane.tsx';
import { PromptDialog } from './PromptDialog.tsx';
import { Usage } from './Usage.tsx';

const LOOK_EVERY = 2 * SECOND;

/** Runs `notifications.command`. It keeps its own time, since nothing is drawn while an editor has the terminal. */
function Notifications(): null {
  const { source, host, config } = useUi();
  const { notifications } = config;
  useEffect(() => {
    const { live, label, warnings } = source;
    // A label marks the demo, whose needs are made up.
    if (!live || label !== null || notifications.command === undefined) return;
    const notifier = new Notifier(live.root, notifications, (fault) => {
      if (!warnings.includes(fault)) warnings.push(fault);
      host.invalidate();
    });
    const look = (): void => notifier.next(boardAt(live.files, live.now));
    look();
    const timer = setInterval(look, LOOK_EVERY).unref();
    return () => {
      clearInterval(timer);
      void notifier.stop();
    };
  }, [source, host, notifications]);
  return null;
}

/** The agents whose prompts wait, the most urgent first. The lead agent may be one, and is on no list. */
function askers({ board }: Ui): string[] {
  return board.needs.flatMap(({ remedy }) => (remedy.action === 'answer' ? remedy.agent : []));
}

function openPrompt(ui: Ui, { agent }: Subject): void {
  const asker = askers(ui).find((name) => sameAgent(name, agent)) ?? askers(ui)[0];
  if (asker === undefined) throw new Refusal('No agent is waiting at a permission prompt.');
  ui.open(<PromptDialog agent={asker} />);
}

const isBreakdown = ({ need }: Subject): boolean => need?.kind === 'failed' || need?.kind === 'exited';

export const monitor: Feature = {
  commands: inGroup('Watching agents', {}, [
    {
      id: 'answer',
      keys: ['Y'],
      does: 'Read what an agent asks, then allow it once, deny it or go to its pane',
      writes: true,
      needs: 'project',
      hint: 'answer',
      isApt: (ui) => askers(ui).length > 0,
      run: openPrompt,
    },
    {
      id: 'follow',
      keys: ['F'],
      does: "Follow the agent's pane, live",
      needs: 'project',
      hint: 'follow',
      isApt: ({ board }, { agent }) => board.agents.some(({ name, pane }) => pane && sameAgent(name, agent)),
      run: (ui, subject) => ui.open(<LivePane first={agentOf(ui, subject).name} />),
    },
    {
      id: 'hand-over',
      keys: ['H'],
      does: "Hand the agent's seat to another",
      writes: true,
      needs: 'team',
      hint: 'hand over',
      isApt: (_, subject) => isBreakdown(subject),
      run: openHandOver,
    },
    {
      id: 'catch-up',
      keys: ['B'],
      does: 'Catch up on what has happened while you were away',
      needs: 'project',
      run: (ui) => ui.open(<CatchUp keys={ui.state.pressed} />),
    },
    {
      id: 'usage',
      keys: ['i'],
      does: 'Show context and tokens, for each agent and task',
      run: (ui) => ui.open(<Usage />),
    },
  ]),
  Section: NeedEvidence,
  Background: Notifications,
};
