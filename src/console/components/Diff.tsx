import { Box } from 'ink';
import { use, useMemo, useState, type ReactElement } from 'react';
import { FocusContext, useCommands, useListener } from '../input/listeners.ts';
import { FileList } from './diff/FileList.tsx';
import { FileTitle, heightOf, Row } from './diff/Row.tsx';
import { readDiff, type DiffRow } from './diff/rows.ts';
import { matchCount, matchesOf, patternOf } from './diff/search.ts';
import { Text } from './Text.tsx';
import { TextInput } from './TextInput.tsx';

/** Rows of differing heights, and the lines that there are to show them in. */
interface Viewport {
  readonly rows: readonly DiffRow[];
  readonly lines: number;
  readonly heightOf: (row: DiffRow) => number;
}

/** How many rows fit whole, from `start` up or down. At least one. */
function rowsThatFit({ rows, lines, heightOf }: Viewport, start: number, step: 1 | -1): number {
  let used = 0;
  for (let count = 0; ; count += 1) {
    const row = rows[start + count * step];
    used += row ? heightOf(row) : Infinity;
    if (used > lines) return Math.max(1, count);
  }
}

/** The top row nearest to `wanted` that keeps the cursor in view, and leaves no room unused at the end. */
function topRow(viewport: Viewport, wanted: number, cursor: number): number {
  const endingAt = (row: number): number => row - rowsThatFit(viewport, row, -1) + 1;
  return Math.max(0, endingAt(cursor), Math.min(wanted, cursor, endingAt(viewport.rows.length - 1)));
}

const FILE_LIST_FROM = 110;
/** Rows that stay in view above a line that is jumped to. */
const CONTEXT = 3;

interface Start {
  readonly file: string;
  readonly line?: number;
}

interface Props {
  /** A unified diff. */
  text: string;
  width: number;
  height: number;
  startAt?: Start;
}

function startRow(rows: readonly DiffRow[], start: Start | undefined): number {
  const isInFile = (row: DiffRow): boolean => row.file?.path === start?.file && row.file !== null;
  const line = start?.line ?? Infinity;
  const onLine = rows.findIndex((row) => isInFile(row) && (row.newLine ?? 0) >= line);
  return Math.max(0, onLine === -1 ? rows.findIndex(isInFile) : onLine);
}

/** A removed line has no number in the file as it is now, so the next line of its hunk stands for it. */
function lineOf(row: DiffRow | undefined): number | undefined {
  const fromHere = row?.hunk?.slice(row.hunk.indexOf(row));
  return fromHere?.find(({ newLine }) => newLine !== undefined)?.newLine ?? row?.oldLine;
}

function indexesOf(rows: readonly DiffRow[], isWanted: (row: DiffRow) => boolean): number[] {
  return rows.flatMap((row, index) => (isWanted(row) ? [index] : []));
}

export function Diff({ text, width, height, startAt }: Props): ReactElement {
  const { rows, files, digits } = useMemo(() => readDiff(text), [text]);
  const hasFocus = use(FocusContext);
  const [place, setPlace] = useState(() => {
    const row = startRow(rows, startAt);
    return { cursor: row, top: rows[row]?.kind === 'file' ? row : row - CONTEXT };
  });
  // `from` is where the cursor was when the typing began, and null once it has ended.
  const [search, setSearch] = useState<{ typed: string; from: number | null }>({ typed: '', from: null });
  const pattern = useMemo(() => patternOf(search.typed), [search.typed]);
  const matches = useMemo(() => matchesOf(rows, pattern), [rows, pattern]);
  const fileStarts = useMemo(() => indexesOf(rows, ({ kind }) => kind === 'file'), [rows]);
  const hunkStarts = useMemo(() => indexesOf(rows, ({ kind }) => kind === 'file' || kind === 'hunk'), [rows]);

  const listWidth = width >= FILE_LIST_FROM && files.length > 1 ? Math.min(40, Math.floor(width / 4)) : 0;
  const columns = { width: width - listWidth, digits };
  const lines = Math.max(1, height - 1);
  const viewport: Viewport = { rows, lines, heightOf: (row) => heightOf(row, columns) };
  const within = (row: number): number => Math.max(0, Math.min(row, rows.length - 1));
  const cursor = within(place.cursor);
  const top = topRow(viewport, place.top, cursor);
  const shown = rowsThatFit(viewport, top, 1);

  const move = (by: number, scroll = 0): void => setPlace({ cursor: within(cursor + by), top: top + scroll });
  const jump = (row: number | undefined, above = 0): void => {
    if (row !== undefined) setPlace({ cursor: row, top: row - above });
  };
  const next = (starts: readonly number[]): number | undefined => starts.find((row) => row > cursor);
  const previous = (starts: readonly number[]): number | undefined => starts.findLast((row) => row < cursor);
  const endSearch = (): void => setSearch({ typed: '', from: null });
  useCommands({
    down: () => move(1),
    up: () => move(-1),
    'page-down': () => move(shown, shown),
    'page-up': () => move(-rowsThatFit(viewport, cursor - 1, -1), -rowsThatFit(viewport, top - 1, -1)),
    top: () => jump(0),
    bottom: () => jump(rows.length - 1),
    'next-file': files.length > 1 && (() => jump(next(fileStarts))),
    'previous-file': files.length > 1 && (() => jump(previous(fileStarts))),
    'next-hunk': hunkStarts.length > 1 && (() => jump(next(hunkStarts))),
    'previous-hunk': hunkStarts.length > 1 && (() => jump(previous(hunkStarts))),
    search: () => setSearch({ typed: '', from: cursor }),
    'next-match': pattern !== null && (() => jump(next(matches) ?? matches[0], CONTEXT)),
    'previous-match': pattern !== null && (() => jump(previous(matches) ?? matches.at(-1), CONTEXT)),
    back: pattern !== null && endSearch,
  });
  const file = rows[cursor]?.file;
  useListener({ subject: file ? { file: file.path, line: lineOf(rows[cursor]) } : undefined });

  const { typed, from } = search;
  const onTyping = (value: string): void => {
    const found = matchesOf(rows, patternOf(value));
    setSearch({ typed: value, from });
    jump(found.find((row) => row >= (from ?? 0)) ?? found[0] ?? from ?? undefined, CONTEXT);
  };
  const onKey = ({ name }: { name: string }): void => {
    if (name === 'enter') setSearch({ typed, from: null });
    if (name !== 'escape') return;
    endSearch();
    jump(from ?? undefined, CONTEXT);
  };

  if (rows.length === 0) return <Text tone="muted">No changes.</Text>;
  const current = file ? files.indexOf(file) : -1;
  const isSearching = from !== null || pattern !== null;
  return (
    <Box width={width} height={height}>
      {listWidth > 0 && <FileList files={files} current={current} width={listWidth} height={height} />}
      <Box flexDirection="column" width={columns.width}>
        <Box flexDirection="column" height={lines} overflowY="hidden">
          {rows.slice(top, top + shown + 1).map((row, index) => (
            <Row
              key={top + index}
              row={row}
              isSelected={hasFocus && top + index === cursor}
              pattern={pattern}
              {...columns}
            />
          ))}
        </Box>
        <Box height={1} overflowY="hidden">
          <Box flexShrink={0}>
            {isSearching && <Text tone="key">{' Search '}</Text>}
            {!isSearching && file && <Text tone="muted">{` File ${current + 1} of ${files.length}: `}</Text>}
          </Box>
          {!isSearching && file && <FileTitle file={file} />}
          {isSearching && (
            <TextInput value={typed} onChange={onTyping} onKey={onKey} isActive={from !== null} />
          )}
          {pattern !== null && <Text tone="muted">{`  ${matchCount(matches, cursor)}`}</Text>}
        </Box>
      </Box>
    </Box>
  );
}
