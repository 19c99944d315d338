import type { ReactElement } from 'react';
import type { Evidence } from '../../../board/agent-state.ts';
import { doingOf, heartbeatText, sinceOf, tokenText } from '../../../board/agent-text.ts';
import type { Agent } from '../../../board/agents.ts';
import { findAgent } from '../../../board/board.ts';
import { conversationsOf } from '../../../board/conversations.ts';
import { tokensByTask } from '../../../board/tokens.ts';
import { duration } from '../../../platform/time.ts';
import { isLeadsNudge } from '../../../protocols/messages/messages.ts';
import { sameAgent } from '../../../protocols/names.ts';
import { isContextLow } from '../../../protocols/presence/context.ts';
import type { NeedKind } from '../../../protocols/report.ts';
import { fact, Hint, Markdown, quote, Rows, Section, type Row } from '../../components/index.ts';
import { ago, joined, sparkline } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { conversationRows } from '../messages/index.tsx';
import { Asked } from './Asked.tsx';

function evidenceText({ source, what }: Evidence): string {
  switch (source) {
    case 'hook':
      return `its hook's ${what} event`;
    case 'process':
      return "its client's process was found gone";
    case 'files':
      return `no hook; its last sign in the files: ${heartbeatText(what)}`;
    case 'screen':
      return `on its screen, ${what}`;
    default:
      return what;
  }
}

/** What the agent is doing, and how we know. */
function verdictOn(agent: Agent, { now, board }: Ui): (Row | false)[] {
  const { liveness, state, reason, evidence, client, model, contextPercent } = agent;
  const since = sinceOf(agent);
  const doing = state === 'exited' ? reason : doingOf(agent);
  const verdict = doing.startsWith(liveness) ? doing : `${liveness}: ${doing}`;
  const lasting = since !== null && state !== null && `for ${duration(Math.max(0, now - since))}`;
  const isLow = isContextLow(contextPercent, board.thresholds);
  return [
    fact('state', joined([verdict, lasting])),
    fact(
      'evidence',
      evidence ? `${evidenceText(evidence)}, ${ago(now, evidence.at)}` : 'it has never been heard from',
    ),
    fact('client', joined([client, model])),
    fact('context', contextPercent !== null && `${contextPercent}% used`, isLow ? 'warning' : undefined),
  ];
}

/** The commands that get an agent going again. */
function remediesFor({ state }: Agent): { id: string; word: string }[] {
  if (state !== 'failed' && state !== 'exited') return [];
  return [
    ...(state === 'failed' ? [{ id: 'nudge', word: 'tell it to go on' }] : []),
    { id: 'restart', word: 'restart it, to resume its conversation or start afresh' },
    { id: 'hand-over', word: 'hand its seat to another agent' },
  ];
}

/** What the agent waits for, and what it said last. */
function Words({ agent }: { agent: Agent }): ReactElement {
  const ui = useUi();
  const { prompt, lastWords } = agent;
  const remedies = remediesFor(agent).filter(({ id }) => ui.keyOf(id) !== null);
  return (
    <>
      {prompt && <Asked prompt={prompt} />}
      {remedies.length > 0 && (
        <Section title="You can">
          {remedies.map(({ id, word }) => (
            <Hint key={id} command={id} word={word} />
          ))}
        </Section>
      )}
      {lastWords && (
        <Section title={`Its last words, ${ago(ui.now, lastWords.at)}`}>
          <Markdown text={lastWords.text} />
        </Section>
      )}
    </>
  );
}

export function AgentDetail({ name }: { name: string }): ReactElement | null {
  const ui = useUi();
  const { board } = ui;
  const agent = findAgent(board, name);
  if (!agent) return null;
  const { role, task, phase, activityPerMinute, tokens, due, pane } = agent;
  const holds = board.holds.filter((hold) => sameAgent(hold.agent, name));
  const shares = [...tokensByTask(board, agent)].map(
    ([id, amount]) => `${id ?? 'no task'} ${tokenText(amount)}`,
  );
  const conversations = conversationsOf(board).filter((each) => sameAgent(each.agent, name));
  const messages = board.messages.filter((each) => sameAgent(each.to, name) && !isLeadsNudge(each)).slice(-5);
  const facts = [
    ...verdictOn(agent, ui),
    fact('tokens', tokens !== null && `${tokenText(tokens)}: ${shares.join(', ')}`),
    fact('activity', `${sparkline(activityPerMinute)}  a minute each`),
    fact('seat', [role, task, phase?.replaceAll('_', ' ')].filter(Boolean).join(', ')),
    quote('next', board.session?.teammate(name)?.nextAction),
    fact('holds', holds.map(({ scope }) => scope).join(', ')),
    fact('pane', pane),
    fact('due', due.map(({ summary }) => summary).join('\n'), 'warning'),
  ];
  return (
    <>
      <Rows rows={facts} />
      <Words agent={agent} />
      {conversations.length > 0 && (
        <Section title={`You and ${name}`}>
          <Rows rows={conversations.slice(-10).flatMap(conversationRows)} />
        </Section>
      )}
      {messages.length > 0 && (
        <Section title="Messages to it">
          <Rows rows={messages.map(({ state, category, text }) => quote(state, `${category}: ${text}`))} />
        </Section>
      )}
    </>
  );
}

const ABOUT_STATE: readonly NeedKind[] = [
  'permission_prompt',
  'failed',
  'exited',
  'unwakeable',
  'stale',
  'idle',
  'context_low',
  'question',
];

/** Below a need that an agent's state gave rise to. */
export function NeedEvidence({ subject: { need } }: { subject: Subject }): ReactElement | null {
  const ui = useUi();
  const { board } = ui;
  if (!need || !ABOUT_STATE.includes(need.kind)) return null;
  const agent = findAgent(board, need.subject);
  if (!agent) {
    const [prompt] = board.presences.find((each) => each.agent === need.subject)?.turn?.prompts ?? [];
    return prompt ? <Asked prompt={prompt} /> : null;
  }
  return (
    <Section>
      <Rows rows={verdictOn(agent, ui)} />
      <Words agent={agent} />
    </Section>
  );
}
