import type { ReactElement } from 'react';
import { tokenText } from '../../../board/agent-text.ts';
import { spendingOf } from '../../../board/tokens.ts';
import { groupBy } from '../../../platform/lists.ts';
import { isContextLow } from '../../../protocols/presence/context.ts';
import { Dialog } from '../../components/Dialog.tsx';
import { cell, Row, Section, type Cell } from '../../components/Row.tsx';
import { Scroll } from '../../components/Scroll.tsx';
import { Paragraph } from '../../components/Text.tsx';
import { joined, widest } from '../../phrases.ts';
import { useUi } from '../../ui.ts';

const tokenCell = (tokens: number | null): Cell =>
  cell((tokens === null ? '?' : tokenText(tokens)).padStart(6));

function sum(lines: readonly { readonly tokens: number }[]): number {
  return lines.reduce((total, { tokens }) => total + tokens, 0);
}

export function Usage(): ReactElement {
  const { board } = useUi();
  const { agents, session, thresholds } = board;
  const spending = spendingOf(board);
  const tasks = [...groupBy(spending, ({ task }) => task)];
  const width = widest([...agents.map(({ name }) => name), ...tasks.map(([id]) => id ?? 'no task')], 14);
  return (
    <Dialog title="Tokens" status={spending.length > 0 && `${tokenText(sum(spending))} in all`}>
      <Scroll pagesBySpace>
        <Section title="By agent" isFirst>
          {agents.map(({ name, tokens, contextPercent, client, model }) => {
            const isLow = isContextLow(contextPercent, thresholds);
            const context = `context ${(contextPercent === null ? '?' : `${contextPercent}%`).padStart(4)}`;
            return (
              <Row
                key={name}
                cells={[
                  cell(name, width),
                  tokenCell(tokens),
                  cell(` ${context}`, undefined, isLow ? 'warning' : undefined),
                ]}
                text={` ${joined([isLow && 'running low', client, model])}`}
                tone="muted"
              />
            );
          })}
        </Section>
        {tasks.length > 0 && (
          <Section title="By task">
            {tasks.map(([id, lines]) => (
              <Row
                key={id}
                cells={[cell(id ?? 'no task', width), tokenCell(sum(lines)), cell('')]}
                text={joined([
                  session?.task(id)?.title,
                  ...lines.map(({ agent, tokens }) => `${agent} ${tokenText(tokens)}`),
                ])}
                tone="muted"
                isWhole
                isMarkdown
              />
            ))}
          </Section>
        )}
        <Paragraph tone="muted">
          {
            '\nAll that each model has read and written, cached or not. A ? has no transcript that popcorn can read.'
          }
        </Paragraph>
      </Scroll>
    </Dialog>
  );
}
