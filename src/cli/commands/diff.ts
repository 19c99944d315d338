import type { Command } from 'commander';
import { loadProject } from '../../board/sources.ts';
import { loadConfig } from '../../platform/config.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { codeOf, type Code } from '../../protocols/code/code.ts';
import { sizeText, type Diff } from '../../protocols/code/diff.ts';
import { acceptCode } from '../../protocols/code/operations/store.ts';
import { loadWithCode } from '../../protocols/code/operations/unsaved.ts';
import { printableCode, unifiedFile } from '../../protocols/code/unified.ts';
import { sessionOf, type Session } from '../../protocols/pairing/session.ts';
import { boardTaskId } from '../../protocols/pairing/task-id.ts';
import { placeToShow, withExample, withTeam } from '../options.ts';
import { notify, printLines, writeAll } from '../output.ts';

interface Subject {
  readonly id: string;
  readonly diff: Diff | undefined;
  readonly uncertain?: readonly string[] | undefined;
}

function subjectNamed(session: Session, code: Code, typed: string | undefined): Subject {
  const advice = session.advice.find(({ id }) => id.toUpperCase() === typed?.toUpperCase());
  if (advice) return { id: advice.id, diff: code.fix(advice)?.diff, uncertain: code.fix(advice)?.uncertain };
  const task =
    typed === undefined
      ? (session.currentTask ?? session.task(session.drives.at(-1)?.task ?? null))
      : session.task(boardTaskId(typed));
  if (task) return { id: task.id, diff: code.task(task.id)?.diff };
  if (typed === undefined) throw new Failure(`No task of ${session.team} has begun.`);
  throw new Refusal(`${session.team} has no task or advice named ${excerpt(typed, 64)}.`);
}

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn diff T2', 'popcorn diff OBJ-2-01')
    .argument('[subject]', 'a task, or advice for what changed until its answer (default: the current task)')
    .option('--stat', 'only the files, with their sizes')
    .option('--accept', 'you have looked, and its code no longer needs you')
    .action(async (typed: string | undefined, flags: { stat?: boolean; accept?: boolean }) => {
      const place = placeToShow(command);
      const files = await loadWithCode(place, () => loadProject(place, loadConfig().thresholds));
      const session = sessionOf(files);
      if (session === null) {
        throw new Failure(`There is no team in ${place.root}. Start one with popcorn up.`);
      }
      const code = codeOf(files);
      const { id, diff, uncertain = [] } = subjectNamed(session, code, typed);
      if (code.notice !== null) notify(code.notice);
      if (diff === undefined) {
        if (code.hasSnapshots) notify(`No snapshot was taken for ${id}.`);
        return;
      }
      const isUnderWay = session.task(id)?.status === 'in_progress';
      if (flags.accept && isUnderWay) {
        throw new Refusal(
          `${id} is still under way, so its code may yet change. Accept it once it is finished.`,
        );
      }
      if (flags.accept) acceptCode({ root: place.root, team: session.team }, id);
      if (diff.files.length === 0) notify(`${id}: no change.`);
      if (uncertain.length > 0) {
        notify(
          `${listed(uncertain)} changed before a snapshot could read it, so this may hold too much or too little.`,
        );
      }
      if (flags.stat) {
        printLines(
          diff.files.map(
            (file) =>
              `${sizeText(file).padEnd(12)} ${file.from === undefined ? '' : `${file.from} => `}${file.path}`,
          ),
        );
      } else for (const file of diff.files) writeAll(1, printableCode(unifiedFile(file)));
    });
}
