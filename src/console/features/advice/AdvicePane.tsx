import type { ReactElement } from 'react';
import { memo } from '../../../platform/memo.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import { cell, heightOf, List, Pane, selectionIn, Text, useRoom, type Row } from '../../components/index.ts';
import { age } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { adviceSubject } from './AdviceDetail.tsx';
import { NamedLines } from './NamedLines.tsx';

const SETTLED_SHOWN = 3;

/** Blocking first, then the rest that is open, then what is resolved, newest first. */
const queueOf = memo((advice: readonly Advice[]) => {
  const blocking = advice.filter(({ isBlocking }) => isBlocking);
  const open = [...blocking, ...advice.filter(({ isBlocking, status }) => !isBlocking && status === 'OPEN')];
  const settled = advice.filter(({ status }) => status !== 'OPEN').reverse();
  return { open, openIds: new Set(open.map(({ id }) => id)), items: [...open, ...settled] };
});

export function isOpenAdvice(advice: readonly Advice[], id: string | undefined): boolean {
  return id !== undefined && queueOf(advice).openIds.has(id);
}

export function AdvicePane(): ReactElement {
  const ui = useUi();
  const { session, now, state } = ui;
  const { width, height } = useRoom();
  const { items, open } = queueOf(session.advice);

  function rowOf(item: Advice): Row {
    const { id, type, status, isBlocking, resolution } = item;
    const { at, author } = resolution ?? item;
    const isOpen = status === 'OPEN';
    const tone = isBlocking ? 'danger' : 'muted';
    const word = isBlocking
      ? `BLOCKS ${session.currentTask?.id ?? 'all'}`
      : (isOpen ? type : status).toLowerCase();
    const hasRoom = width >= 70 || isBlocking;
    const sign = isOpen ? '○' : '✓';
    return {
      cells: [
        cell(isBlocking ? '■' : sign, tone),
        cell(id, isOpen && !isBlocking ? undefined : tone),
        (hasRoom || !isOpen) && cell(word, tone),
        hasRoom && cell(age(now, at), 'muted'),
        hasRoom && cell(author, 'muted'),
      ],
      text: resolution?.text || item.text,
      isMarkdown: true,
      ...(!isOpen && { tone: 'muted', fit: 'line' }),
      ...((isBlocking || state.isZoomed) && { fit: 'whole' }),
      below: isBlocking && <NamedLines item={item} />,
    };
  }

  // What blocks is whole, and should not push all else that is open out of view.
  const most = Math.max(3, Math.floor(height * 0.6)) + (open[0]?.isBlocking ? 2 : 0);
  const wanted = heightOf(open.slice(0, most).map(rowOf), width) + SETTLED_SHOWN;
  const { ledgerFault } = session;
  return (
    <Pane
      title={`Advice · ${open.length} open`}
      status={ledgerFault !== null && <Text tone="danger">cannot be read</Text>}
    >
      <List
        selection={selectionIn(ui, 'advice', items, ({ id }) => id)}
        height={state.isZoomed ? height : Math.min(most, wanted)}
        kept={open.length}
        subjectOf={adviceSubject}
        whenEmpty={ledgerFault === null ? 'No advice yet.' : `ADVICE.md: ${ledgerFault}.`}
      >
        {rowOf}
      </List>
    </Pane>
  );
}
