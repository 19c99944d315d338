import { KB } from '../../platform/limits.ts';
import { compareText } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { fileOf, filesOf, filesByPath, readChanges, type Files } from '../../files/reading/files.ts';
import { virtualWrite } from '../../files/reading/change.ts';
import { loadFiles } from '../../files/reading/load.ts';
import { fileKind, type FileKind } from '../../files/reading/kind.ts';
import { jsonFormat, textFormat, textTailFormat } from '../../files/reading/whole-formats.ts';
import { parseTime } from '../../platform/time.ts';
import { shownPath, SUMMARY_FILE, TEXT_FILES, type TextName } from './places.ts';
import {
  correctionsAt,
  gateToCorrect,
  isBlocking,
  isOver,
  MAX_CORRECTIONS,
  summarySchema,
  totalUsage,
  type Finding,
  type Summary,
  type Usage,
} from './summary.ts';
import { SURVEY_PATH, surveyLoops, surveySchema } from './survey.ts';

/** A loop as the board shows it. Its texts are an agent's, and are not yet safe for a terminal. */
export interface Loop extends Omit<Summary, 'version' | 'revision' | 'since'> {
  /** When its state last changed. */
  readonly since: number | null;
  /** The findings that stand in the way of approval. */
  readonly blockers: readonly Finding[];
  /** How often the work at this gate has been sent back. */
  readonly corrections: number;
  /** The corrections are used up: a further rejection needs `--again`. */
  readonly isAsking: boolean;
  /** Of all the executor's finished runs. */
  readonly usage: Usage;
  /** Null until there is one. `log` and `verification` are the ends of their files. */
  readonly texts: Readonly<Record<TextName, string | null>>;
}

const LOG_TAIL = 64 * KB;

const whole = (file: string): FileKind<string> => fileKind(shownPath('*', file), textFormat);
const tailed = (file: string): FileKind<string> =>
  fileKind(shownPath('*', file), textTailFormat(LOG_TAIL), { bytes: LOG_TAIL });

const SUMMARIES = fileKind(shownPath('*', SUMMARY_FILE), jsonFormat(summarySchema));
const SURVEY = fileKind(SURVEY_PATH, jsonFormat(surveySchema));
const TEXTS: Record<TextName, FileKind<string>> = {
  packet: whole(TEXT_FILES.packet),
  spec: whole(TEXT_FILES.spec),
  plan: whole(TEXT_FILES.plan),
  diff: whole(TEXT_FILES.diff),
  changes: whole(TEXT_FILES.changes),
  verification: tailed(TEXT_FILES.verification),
  log: tailed(TEXT_FILES.log),
  retro: whole(TEXT_FILES.retro),
};

export const LOOP_KINDS: readonly FileKind[] = [SUMMARIES, SURVEY, ...Object.values(TEXTS)];

function summariesOf(files: Files): Summary[] {
  const summaries = new Map<string, Summary>();
  for (const { key, doc } of filesOf(files, SUMMARIES)) {
    if (doc?.value?.id === key) summaries.set(key, doc.value);
  }
  for (const { copy, summary } of fileOf(files, SURVEY)?.doc?.value ?? []) {
    if ((summaries.get(summary.id)?.revision ?? null) === copy) summaries.set(summary.id, summary);
  }
  return [...summaries.values()].sort((a, b) => compareText(a.id, b.id));
}

function loopOf(files: Files, summary: Summary): Loop {
  const text = (name: TextName): string | null =>
    filesByPath(files, TEXTS[name]).get(shownPath(summary.id, TEXT_FILES[name]))?.doc ?? null;
  const corrections = correctionsAt(summary, gateToCorrect(summary.gate));
  const isWaiting = !isOver(summary) && summary.state !== 'running' && summary.gate !== 'merge';
  return {
    ...summary,
    since: parseTime(summary.since),
    blockers: summary.findings.filter(isBlocking),
    corrections,
    isAsking: isWaiting && corrections >= MAX_CORRECTIONS,
    usage: totalUsage(summary.history),
    texts: {
      packet: text('packet'),
      spec: text('spec'),
      plan: text('plan'),
      diff: text('diff'),
      changes: text('changes'),
      verification: text('verification'),
      log: text('log'),
      retro: text('retro'),
    },
  };
}

/** Every loop of the project, in order of ID. */
export const loopsOf = memo((files: Files): readonly Loop[] =>
  summariesOf(files).map((summary) => loopOf(files, summary)),
);

/** The loops as they are now, from the same reading as the console's. */
export function loadLoops(root: string): readonly Loop[] {
  const survey = Object.entries(surveyLoops(root)).map(([path, text]) => virtualWrite(path, text));
  return loopsOf(readChanges(loadFiles({ root, team: null }, LOOP_KINDS), survey));
}
