import type { ReactElement } from 'react';
import { reviewPath } from '../../../actions/finish.ts';
import type { Board } from '../../../board/board.ts';
import { exists } from '../../../files/read.ts';
import { warningText } from '../../../files/reading/files.ts';
import { attempt } from '../../../platform/errors.ts';
import { listed } from '../../../platform/words.ts';
import { NEED_KINDS, type Need } from '../../../protocols/report.ts';
import {
  cell,
  Hint,
  List,
  Markdown,
  Pane,
  Paragraph,
  selectionIn,
  useRoom,
  type Cell,
  type Row,
} from '../../components/index.ts';
import { age, ago } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { adviceSubject } from '../advice/AdviceDetail.tsx';
import { messageDetail } from '../messages/index.tsx';
import { remedySubject } from './index.ts';

/** A need, or a warning. */
interface Item {
  readonly id: string;
  readonly text: string;
  readonly need?: Need;
  readonly file?: string;
}

function signOf({ kind }: Need): Cell {
  if (kind === 'objection') return cell('■', 'danger');
  return NEED_KINDS.indexOf(kind) <= NEED_KINDS.indexOf('stale') ? cell('◆', 'danger') : cell('○', 'warning');
}

function subjectOf({ need, text, file }: Item, { board, now }: Ui): Subject {
  if (!need) return { file, detail: { title: 'Warning', body: <Paragraph>{text}</Paragraph> } };
  const subject = remedySubject(need, board);
  const objection = need.kind === 'objection' && board.session?.advice.find(({ id }) => id === need.subject);
  if (objection) return { ...subject, ...adviceSubject(objection) };
  const isOfMessage = need.kind === 'ack_due' || need.kind === 'blocked';
  const message = isOfMessage && board.messages.findLast(({ id }) => id === need.subject);
  if (message) return { ...subject, detail: messageDetail(message, now) };
  const body = (
    <>
      {need.since !== null && <Paragraph tone="muted">Began {ago(now, need.since)}</Paragraph>}
      <Markdown text={text} />
    </>
  );
  return { ...subject, detail: { title: need.kind.replaceAll('_', ' '), body } };
}

/** An objection's own words are in the Advice pane, or in the banner. */
function textOf({ kind, subject, text, remedy }: Need): string {
  if (kind !== 'objection') return text;
  return `${subject} waits for ${remedy.action === 'nudge' ? `${remedy.agent}'s` : 'an'} answer`;
}

function closedText({ source: { live }, session }: Ui): string {
  const path = reviewPath(session);
  const hasReview = live && attempt(() => exists(live.root, path));
  return `This team is closed.${hasReview ? ` Its review: ${path}` : ''}`;
}

/** Says why something red is on the screen, and not on this list. */
function inHandText({ attention }: Board): string {
  const matters = attention.flatMap(({ kind, subject }) =>
    kind === 'objection' ? subject : kind === 'verification' ? 'the failed checks' : [],
  );
  return matters.length > 0 ? ` The pair is dealing with ${listed(matters.slice(0, 3))}.` : '';
}

/** It takes up to half of the room, unless the rest of the view is its own. */
export function NeedsPane({ fills = false }: { fills?: boolean }): ReactElement {
  const ui = useUi();
  const { board, source, now, state } = ui;
  const { needs, session } = board;
  const { width, height } = useRoom();
  const items: Item[] = [
    ...needs.map((need) => ({ id: `${need.kind} ${need.subject}`, text: textOf(need), need })),
    ...board.warnings.map((warning) => {
      const id = warningText(warning);
      return { id, text: session ? id.replace(`${session.folder}/`, '') : id, file: warning.file };
    }),
    ...source.warnings.map((text) => ({ id: text, text })),
  ];

  function rowOf({ need, text }: Item): Row {
    if (!need) return { cells: [cell('!', 'warning'), cell('')], text, tone: 'muted' };
    const { action } = need.remedy;
    const command = ui.commands.find(({ id }) => id === action);
    const key = ui.keyOf(action);
    const word = command?.remedy?.(need) ?? command?.hint ?? action;
    return {
      cells: [signOf(need), cell(need.since === null ? '' : age(now, need.since), 'muted')],
      text,
      isMarkdown: true,
      aside: key === null ? [] : [cell(key, 'key'), width >= 56 && cell(word, 'muted')],
    };
  }

  const most = state.isZoomed || fills ? height : Math.max(2, Math.floor(height / 2));
  const hasHint = needs.length > 0 && state.focus[state.view] !== 'needs' && ui.keyOf('remedy') !== null;
  return (
    <Pane
      title={needs.length > 0 ? `Needs you · ${needs.length}` : 'Needs you'}
      status={hasHint && <Hint command="remedy" word="act on the first" />}
    >
      <List
        selection={selectionIn(ui, 'needs', items, ({ id }) => id)}
        height={most}
        // The most urgent is wrapped even where that pushes others out of view.
        kept={Math.max(1, most - 2)}
        subjectOf={(item) => subjectOf(item, ui)}
        whenEmpty={session?.isClosed ? closedText(ui) : `Nothing needs you.${inHandText(board)}`}
      >
        {rowOf}
      </List>
    </Pane>
  );
}
