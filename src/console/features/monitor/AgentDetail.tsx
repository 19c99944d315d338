import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Evidence } from '../../../board/agent-state.ts';
import { doingOf, sinceOf, tokenText } from '../../../board/agent-text.ts';
import type { Agent } from '../../../board/agents.ts';
import { findAgent } from '../../../board/board.ts';
import { tokensByTask } from '../../../board/tokens.ts';
import { duration } from '../../../platform/time.ts';
import { sameAgent } from '../../../protocols/names.ts';
import { isContextLow } from '../../../protocols/presence/context.ts';
import type { NeedKind } from '../../../protocols/report.ts';
import { Markdown } from '../../components/Markdown.tsx';
import { Hint } from '../../components/Parts.tsx';
import { Fact, Section } from '../../components/Row.tsx';
import { ago, joined, sparkline } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi } from '../../ui.ts';
import { Asked } from './Asked.tsx';

function evidenceText({ source, what }: Evidence): string {
  switch (source) {
    case 'hook':
      return `its hook's ${what} event`;
    case 'process':
      return "its client's process was found gone";
    case 'files':
      return `no hook, and its last sign in the files was ${what}`;
    case 'screen':
      return `on its screen, ${what}`;
    default:
      return what;
  }
}

/** What the agent is doing, and how we know. */
function Verdict({ agent }: { readonly agent: Agent }): ReactElement {
  const { now, board } = useUi();
  const { liveness, state, reason, evidence, client, model, contextPercent } = agent;
  const since = sinceOf(agent);
  const doing = state === 'exited' ? reason : doingOf(agent);
  const verdict = doing.startsWith(liveness) ? doing : `${liveness}: ${doing}`;
  const lasting = since !== null && state !== null && `for ${duration(Math.max(0, now - since))}`;
  return (
    <>
      <Fact label="state">{joined([verdict, lasting])}</Fact>
      <Fact label="evidence">
        {evidence ? `${evidenceText(evidence)}, ${ago(now, evidence.at)}` : 'it has never been heard from'}
      </Fact>
      <Fact label="client">{joined([client, model])}</Fact>
      <Fact label="context" tone={isContextLow(contextPercent, board.thresholds) ? 'warning' : undefined}>
        {contextPercent !== null && `${contextPercent}% used`}
      </Fact>
    </>
  );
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
function Words({ agent }: { readonly agent: Agent }): ReactElement {
  const ui = useUi();
  const { prompt, lastWords } = agent;
  const remedies = remediesFor(agent).filter(({ id }) => ui.keyOf(id) !== null);
  return (
    <>
      {prompt && <Asked prompt={prompt} />}
      {remedies.length > 0 && (
        <Section title="You can">
          {remedies.map(({ id, word }) => (
            <Hint key={id} keyLabel={ui.keyOf(id)} word={word} tone="text" />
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

export function AgentDetail({ name }: { readonly name: string }): ReactElement | null {
  const { board } = useUi();
  const agent = findAgent(board, name);
  if (!agent) return null;
  const { role, task, phase, signsPerMinute, tokens, due, pane } = agent;
  const holds = board.holds.filter((hold) => sameAgent(hold.agent, name));
  const shares = [...tokensByTask(board, agent)].map(
    ([id, amount]) => `${id ?? 'no task'} ${tokenText(amount)}`,
  );
  const messages = board.messages.filter(({ to }) => sameAgent(to, name)).slice(-5);
  return (
    <>
      <Verdict agent={agent} />
      <Fact label="tokens">{tokens !== null && `${tokenText(tokens)}: ${shares.join(', ')}`}</Fact>
      <Fact label="activity">{`${sparkline(signsPerMinute)}  a minute each`}</Fact>
      <Fact label="seat">{[role, task, phase?.replaceAll('_', ' ')].filter(Boolean).join(', ')}</Fact>
      <Fact label="next" isMarkdown>
        {board.session?.teammate(name)?.nextAction}
      </Fact>
      <Fact label="holds">{holds.map(({ scope }) => scope).join(', ')}</Fact>
      <Fact label="pane">{pane}</Fact>
      <Fact label="due" tone="warning">
        {due.map(({ summary }) => summary).join('\n')}
      </Fact>
      <Words agent={agent} />
      {messages.length > 0 && (
        <Section title="Messages to it">
          {messages.map(({ id, state, category, text }) => (
            <Fact key={id} label={state} isMarkdown>{`${category}: ${text}`}</Fact>
          ))}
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
export function NeedEvidence({ subject: { need } }: { readonly subject: Subject }): ReactElement | null {
  const { board } = useUi();
  if (!need || !ABOUT_STATE.includes(need.kind)) return null;
  const agent = findAgent(board, need.subject);
  if (!agent) {
    const [prompt] = board.presences.find((each) => each.agent === need.subject)?.turn?.prompts ?? [];
    return prompt ? <Asked prompt={prompt} /> : null;
  }
  return (
    <Box flexDirection="column" marginTop={1}>
      <Verdict agent={agent} />
      <Words agent={agent} />
    </Box>
  );
}
