import { compareText, groupBy, unique } from '../../platform/lists.ts';
import { duration, isoSeconds, parseTime } from '../../platform/time.ts';
import { count, excerpt, shellWord } from '../../platform/words.ts';
import { bullets, document } from './markdown.ts';
import {
  correctionsAt,
  findingText,
  GATE_NAMES,
  isOver,
  REVIEW_GATES,
  totalUsage,
  unfixedMinors,
  type LoopEvent,
  type Summary,
} from './summary.ts';
import { usageText } from './wording.ts';

/** For each check that sent work back, a constraint that would have told the executor beforehand. */
const LESSONS: Record<string, string> = {
  missing: 'Write the document to exactly the path that the packet gives.',
  placeholder: 'Settle every open question yourself, and state the assumption instead of a placeholder.',
  no_files: 'Start the plan with the path of every file that it touches.',
  no_verification: 'End the plan with a Verification section that names the tests.',
  verification: 'Read the existing tests before you write code, and trace each one through your change.',
  deletion: 'Keep every existing file where it is, even one that looks unused.',
  no_content: 'Write out every section. A heading alone says nothing.',
  ignored: 'Put no work in a place that git ignores.',
  submodule: 'Change nothing inside a submodule.',
  nested_repository: 'Make no git repository inside the project.',
  git_use: 'Leave your changes uncommitted and unstaged.',
};

/** The first release kept the feedback only in the event's text, after the gate's name. */
function feedbackOf({ feedback, text }: LoopEvent): string {
  return feedback ?? text.slice(text.indexOf(': ') + 2);
}

/** Each thing that had to be said in a correction, as a constraint. */
function lessonsIn(history: readonly LoopEvent[]): string[] {
  const lessons = history
    .filter(({ type }) => type === 'reject')
    .flatMap((rejection) => [
      ...(rejection.findings ?? []).map(
        ({ code, text, reference }) => LESSONS[code] ?? `Follow ${reference ?? 'this'}: ${text}`,
      ),
      feedbackOf(rejection),
    ]);
  return unique(lessons.map((text) => excerpt(text, 240)));
}

const MAX_LESSONS = 10;

/** What the retros of the loops that are over suggest: first what most of them needed, then the latest. */
export function earlierLessons(loops: readonly Pick<Summary, 'state' | 'history'>[]): string[] {
  const endOf = ({ history }: Pick<Summary, 'history'>): string => history.at(-1)?.at ?? '';
  const latestFirst = loops.filter(isOver).sort((a, b) => compareText(endOf(b), endOf(a)));
  const repeats = groupBy(
    latestFirst.flatMap(({ history }) => lessonsIn(history)),
    (lesson) => lesson,
  );
  return [...repeats]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_LESSONS)
    .map(([lesson]) => lesson);
}

function suggestions(history: readonly LoopEvent[]): string {
  const options = lessonsIn(history).map((text) => `--constraint ${shellWord(text)}`);
  if (options.length === 0) return 'No work was sent back, so the corrections suggest no change.';
  return `Each of these had to be said in a correction. Say those that apply at the start, or all with --from-retros:\n\n${bullets(options)}`;
}

/** The retrospective, from nothing but the loop's history. */
export function retroOf(loop: Summary): string {
  const { id, objective, backend, model, history, gate, state } = loop;
  const timeOf = (event: LoopEvent | undefined): number => parseTime(event?.at) ?? 0;
  const rejections = history.filter(({ type }) => type === 'reject');
  const runs = history.filter(({ type }) => type === 'run');
  const ending = history.findLast(({ type }) => type === 'merge' || type === 'abort');
  const outcome = [
    `Objective: ${objective}`,
    `Outcome: ${isOver(loop) && ending ? ending.text : `not over yet (${GATE_NAMES[gate]} gate, ${state})`}`,
    `Executor: ${backend}${model ? ` (${model})` : ''}, ${count(runs.length, 'run')}, ${usageText(totalUsage(runs))}`,
    `From first step to last: ${duration(timeOf(history.at(-1)) - timeOf(history[0]))}`,
    `Corrections: ${REVIEW_GATES.map((each) => `${GATE_NAMES[each]} ${correctionsAt(loop, each)}`).join(', ')}`,
  ];
  const corrections = rejections.map(({ text, findings = [] }) =>
    [text, ...findings.map(findingText)].join('\n'),
  );
  return document(`Retro: ${id}`, [
    ['Summary', bullets(outcome)],
    ['Corrections', bullets(corrections)],
    ['Minor Findings Left Unfixed', bullets(unfixedMinors(loop).map(findingText))],
    ['For the Next Packet', suggestions(history)],
    ['History', bullets(history.map((event) => `${isoSeconds(timeOf(event))} ${excerpt(event.text, 240)}`))],
  ]);
}
