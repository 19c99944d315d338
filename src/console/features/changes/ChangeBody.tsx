import { use, useMemo, type ReactElement } from 'react';
import { groupBy } from '../../../platform/lists.ts';
import { count } from '../../../platform/words.ts';
import { lineAsItIsNow } from '../../../protocols/code/rules/excerpts.ts';
import { OMISSION_TEXTS, unifiedText } from '../../../protocols/code/unified.ts';
import {
  Diff,
  fact,
  Fill,
  Headed,
  Paragraph,
  quote,
  Rows,
  Scroll,
  useRoom,
  type Row,
} from '../../components/index.ts';
import { ListenersContext, useCommands } from '../../input/listeners.ts';
import { useUi } from '../../ui.ts';
import { adviceSubject } from '../advice/AdviceDetail.tsx';
import type { Change } from './change.ts';

const MAX_COMMITS = 3;

/** Most important first, since a small pane has room for few. */
function notesOn({ words, advice, commits = [], uncommitted = [], warning, diff }: Change): (Row | false)[] {
  const omissions = [...groupBy(diff.files, (file) => file.omitted)].map(([omitted, files]) => {
    const paths = files.map(({ path }) => path).join(', ');
    return fact('not shown', omitted !== null && `${paths}: ${OMISSION_TEXTS[omitted]}`);
  });
  const isAll = uncommitted.length > 0 && uncommitted.length === diff.files.length;
  const earlier = commits.length - MAX_COMMITS;
  return [
    quote(advice?.author ?? 'advice', advice?.text),
    quote(advice?.status ?? '', advice?.resolution?.text),
    quote('said', words),
    fact('warning', warning, 'warning'),
    ...omissions,
    fact('uncommitted', isAll ? 'all of it' : uncommitted.join(', ')),
    ...commits.slice(-MAX_COMMITS).map(({ hash, subject }) => fact(hash.slice(0, 8), subject)),
    fact('', earlier > 0 && `and ${count(earlier, 'earlier commit')}`),
  ];
}

/** Advice is read against the code as it is now, so a line of an older diff is first followed to where it went. */
function useAdviceOnLine({ diff, task }: Change): void {
  const ui = useUi();
  const listeners = use(ListenersContext);
  const raise = ui.commands.find(({ id }) => id === 'raise');
  function advise(): unknown {
    const { file, line } = listeners.subject;
    const shown = diff.files.find(({ path }) => path === file);
    const lineNow = shown && line !== undefined ? lineAsItIsNow(ui.board.code.journal, shown, line) : line;
    return raise?.run?.(ui, { task: task ?? undefined, file, line: lineNow });
  }
  useCommands({ raise: raise !== undefined && ui.withheld(raise) === null && advise });
}

/** What is known of a change, and below that its diff. */
export function ChangeBody({ change }: { change: Change }): ReactElement {
  const { code } = useUi().board;
  const { height } = useRoom();
  const { diff, advice } = change;
  const text = useMemo(() => unifiedText(diff), [diff]);
  useAdviceOnLine(change);
  if (diff.files.length === 0) {
    return (
      <Scroll>
        <Paragraph tone={advice?.status === 'FIXED' ? 'warning' : 'muted'}>{'No code changed.\n'}</Paragraph>
        {advice && adviceSubject(advice).detail?.body}
        <Rows rows={notesOn({ ...change, advice: undefined })} />
      </Scroll>
    );
  }
  const [named] = advice ? code.excerpts(advice) : [];
  return (
    <Headed rows={notesOn(change)} most={Math.floor(height / 3)}>
      <Fill>{(room) => <Diff text={text} startAt={named && { file: named.path }} {...room} />}</Fill>
    </Headed>
  );
}
