import { briefFor } from '../../briefs/brief.ts';
import { bindPane, nudge } from '../../actions/nudge.ts';
import { suggestedNudge, type Agent } from '../../board/agents.ts';
import { findAgent } from '../../board/board.ts';
import { Refusal } from '../../platform/errors.ts';
import { jumpToPane, listPanes } from '../../platform/tmux.ts';
import { cell, muted, paragraph } from '../terminal/line.ts';
import { clipboardSequence } from '../terminal/notices.ts';
import { printable } from '../../platform/sanitize.ts';
import type { App } from '../app.ts';
import { Form } from '../dialogs/form.ts';
import { Menu, type Choice } from '../dialogs/menu.ts';
import type { Subject } from '../pane.ts';

/** The selected agent, by default the driver. */
function agentOf({ board }: App, { agent, task }: Subject): Agent {
  const { session, agents } = board;
  const driver = session?.task(task ?? null)?.driver ?? session?.currentTask?.driver ?? null;
  const found =
    findAgent(board, agent ?? null) ??
    findAgent(board, driver) ??
    agents.find(({ isOff }) => !isOff) ??
    agents[0];
  if (!found) throw new Refusal('No agent has joined yet.');
  return found;
}

export function openNudge(app: App, subject: Subject, suggestion?: string): void {
  const { root } = app;
  const first = agentOf(app, subject);
  const remedy = subject.need?.remedy;
  const advice = app.board.needs.find(
    (need) => need.kind === 'objection' && need.subject === subject.advice,
  )?.remedy;
  const given =
    suggestion ??
    [remedy, advice].flatMap((each) =>
      each?.action === 'nudge' && each.agent === first.name ? each.text : [],
    )[0];
  const suggested = (name: string): string =>
    (name === first.name ? given : undefined) ?? suggestedNudge(findAgent(app.board, name) ?? first);
  const form = new Form(app, {
    title: 'Nudge',
    verb: 'send',
    startAt: 'text',
    fields: () => [
      { name: 'to', label: 'to', initial: first.name, choices: app.board.agents.map(({ name }) => name) },
      { name: 'text', label: 'text' },
    ],
    preview: (value, _, width) =>
      value('text') === '' ? paragraph(`Enter sends: ${suggested(value('to'))}`, width, 'muted') : [],
    submit: (value) =>
      nudge(root, app.board, {
        agent: value('to'),
        text: value('text').trim() || suggested(value('to')),
        toTeamInbox: app.config.agentTeams.writeInbox,
      }),
  });
  app.open(form);
}

export async function goToPane(app: App, subject: Subject): Promise<string> {
  const agent = subject.need && !findAgent(app.board, subject.agent ?? null) ? null : agentOf(app, subject);
  if (!agent?.pane) {
    throw new Refusal(
      `popcorn does not know the pane of ${agent?.name ?? 'that agent'}.${agent && app.keyOf('bind') ? ` Press ${app.keyOf('bind') ?? ''} to bind one.` : ''}`,
    );
  }
  await jumpToPane(agent.pane, agent.binding?.server);
  return `Went to ${agent.name}'s pane.`;
}

export async function openBind(app: App, subject: Subject): Promise<string> {
  const { name, binding } = agentOf(app, subject);
  const bind = (label: string, pane: string | null): Choice['action'] => ({
    label,
    run() {
      app.close(menu);
      app.attempt(() => bindPane(app.root, app.board, name, pane));
    },
  });
  const panes = (await listPanes()).filter(({ id }) => id !== process.env.TMUX_PANE);
  const choices: Choice[] = panes.map(({ id, place, command }) => ({
    line: [cell(id, 5), cell(place, 6, 'muted'), command, id === binding?.pane && muted(' (bound)')],
    action: bind('bind', id),
  }));
  const menu = new Menu({
    title: `Type ${name}'s nudges into`,
    choices: () => [...choices, { line: ['No pane'], action: bind('unbind', null) }],
  });
  app.open(menu);
  return '';
}

export function copyBrief(app: App, subject: Subject): string {
  const { name } = agentOf(app, subject);
  app.host.send(clipboardSequence(printable(briefFor(app.board, name))));
  return `Sent ${name}'s brief to your terminal's clipboard.`;
}
