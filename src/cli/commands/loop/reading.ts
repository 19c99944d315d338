import type { Command } from 'commander';
import { Failure, messageOf } from '../../../platform/errors.ts';
import { adrText, findAdr } from '../../../protocols/loop/gates/adrs.ts';
import { refresh } from '../../../protocols/loop/gates/review.ts';
import { loadLoops } from '../../../protocols/loop/loops.ts';
import type { TextName } from '../../../protocols/loop/places.ts';
import { readRecord } from '../../../protocols/loop/record.ts';
import { loopJson } from '../../../protocols/loop/report.ts';
import { retroOf } from '../../../protocols/loop/retro.ts';
import { withRunner } from '../../../protocols/loop/runner.ts';
import { projectOf } from '../../options.ts';
import { notify, print, printJson, printLines } from '../../output.ts';
import { loadLoop, loopLines, loopRows, textsUnderReview } from './view.ts';

export async function showLoop(
  id: string,
  name: TextName | undefined,
  { json }: { json?: boolean },
  command: Command,
): Promise<void> {
  const { root } = projectOf(command);
  if (loadLoop(root, id).state === 'review') {
    const unwatched = { accepted: () => undefined, progress: notify, signal: new AbortController().signal };
    await withRunner(root, id, unwatched, refresh).catch((error: unknown) =>
      notify(`This is as it was last checked. ${messageOf(error)}`),
    );
  }
  const loop = loadLoop(root, id);
  if (json) {
    printJson({ ...loopJson(loop), adrs: loop.adrs, history: loop.history, texts: loop.texts });
    return;
  }
  if (name === undefined) {
    const texts = textsUnderReview(loop).flatMap((each) =>
      loop.texts[each] ? [loop.texts[each].trimEnd(), ''] : [],
    );
    printLines([...texts, ...loopLines(root, loop)]);
    return;
  }
  const text = loop.texts[name];
  if (text === null) throw new Failure(`Loop ${id} has no ${name} yet.`);
  print(text.trimEnd() || (name === 'changes' ? 'Nothing has changed since the rejection.' : ''));
}

export function listLoops({ json }: { json?: boolean }, command: Command): void {
  const loops = loadLoops(projectOf(command).root);
  if (json) printJson(loops.map(loopJson));
  else printLines(loops.length > 0 ? loopRows(loops) : ['No loops. Start one with popcorn loop start.']);
}

export function printRetro(id: string, _: unknown, command: Command): void {
  print(retroOf(readRecord(projectOf(command).root, id)).trimEnd());
}

export async function printAdr(id: string, name: string, _: unknown, command: Command): Promise<void> {
  const { root } = projectOf(command);
  const { path } = findAdr(readRecord(root, id), name);
  print((await adrText(root, id, path)).trimEnd());
}
