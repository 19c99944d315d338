import { Box } from 'ink';
import { use, useMemo, type ReactElement } from 'react';
import { groupBy } from '../../../platform/lists.ts';
import { count } from '../../../platform/words.ts';
import { lineAsItIsNow } from '../../../protocols/code/rules/excerpts.ts';
import { OMISSION_TEXTS, unifiedText } from '../../../protocols/code/unified.ts';
import { Diff } from '../../components/Diff.tsx';
import { linesFor, shareLines } from '../../components/lines.ts';
import { Fill, useRoom } from '../../components/Pane.tsx';
import { cell, Row } from '../../components/Row.tsx';
import { Scroll } from '../../components/Scroll.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { ListenersContext, useCommands } from '../../input/listeners.ts';
import { widest } from '../../phrases.ts';
import type { Tone } from '../../terminal/theme.ts';
import { useUi } from '../../ui.ts';
import { adviceSubject } from '../advice/AdvicePane.tsx';
import type { Change } from './change.ts';

const MOST_COMMITS = 3;

interface Note {
  readonly label: string;
  readonly text: string;
  readonly tone?: Tone;
  readonly isMarkdown?: boolean;
}

/** Most important first, since a small pane has room for few. */
function notesOn({ words, advice, commits = [], uncommitted = [], warning, diff }: Change): Note[] {
  const notes: Note[] = [];
  if (advice) {
    const { author, text, status, resolution } = advice;
    notes.push({ label: author ?? 'advice', text, isMarkdown: true });
    if (resolution) notes.push({ label: status, text: resolution.text, isMarkdown: true });
  }
  if (words !== undefined) notes.push({ label: 'said', text: words, isMarkdown: true });
  if (warning !== undefined) notes.push({ label: 'warning', text: warning, tone: 'warning' });
  for (const [omitted, files] of groupBy(diff.files, (file) => file.omitted)) {
    if (omitted === null) continue;
    const paths = files.map(({ path }) => path).join(', ');
    notes.push({ label: 'not shown', text: `${paths}: ${OMISSION_TEXTS[omitted]}` });
  }
  if (uncommitted.length > 0) {
    const isAll = uncommitted.length === diff.files.length;
    notes.push({ label: 'uncommitted', text: isAll ? 'all of it' : uncommitted.join(', ') });
  }
  for (const { hash, subject } of commits.slice(-MOST_COMMITS)) {
    notes.push({ label: hash.slice(0, 8), text: subject });
  }
  if (commits.length > MOST_COMMITS) {
    notes.push({ label: '', text: `and ${count(commits.length - MOST_COMMITS, 'earlier commit')}` });
  }
  return notes;
}

/** As much of them as fits in `height` lines. */
function Notes({
  notes,
  height,
}: {
  readonly notes: readonly Note[];
  readonly height: number;
}): ReactElement[] {
  const { width } = useRoom();
  const shown = notes.slice(0, height);
  const labelWidth = widest(
    shown.map(({ label }) => label),
    12,
  );
  const wanted = shown.map(({ text }) => linesFor(text, width - labelWidth - 1));
  const lines = shareLines(wanted, height);
  return shown.map(({ label, ...note }, index) => (
    <Row key={index} cells={[cell(label, labelWidth, 'muted')]} lines={lines[index]} {...note} />
  ));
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
export function ChangeBody({ change }: { readonly change: Change }): ReactElement {
  const { code } = useUi().board;
  const { height } = useRoom();
  const { diff, advice } = change;
  const text = useMemo(() => unifiedText(diff), [diff]);
  useAdviceOnLine(change);
  if (diff.files.length === 0) {
    return (
      <Scroll>
        <Paragraph tone={advice?.status === 'FIXED' ? 'warning' : 'muted'}>No code changed.</Paragraph>
        <Text> </Text>
        {advice && adviceSubject(advice).detail?.body}
        <Notes notes={notesOn({ ...change, advice: undefined })} height={height} />
      </Scroll>
    );
  }
  const notes = notesOn(change);
  const [named] = advice ? code.excerpts(advice) : [];
  return (
    <>
      <Box flexDirection="column" flexShrink={0} marginBottom={notes.length > 0 && height > 24 ? 1 : 0}>
        <Notes notes={notes} height={Math.floor(height / 3)} />
      </Box>
      <Fill>{(room) => <Diff text={text} startAt={named && { file: named.path }} {...room} />}</Fill>
    </>
  );
}
