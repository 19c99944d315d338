import { join } from 'node:path';
import { shownPath, TEXT_FILES, type TextName } from '../../../protocols/loop/places.ts';
import { checkLoopId } from '../../../protocols/loop/record.ts';
import { loadLoops, type Loop } from '../../../protocols/loop/loops.ts';
import { loopStatus } from '../../../protocols/loop/report.ts';
import { findingText, isOver } from '../../../protocols/loop/summary.ts';
import { usageText } from '../../../protocols/loop/wording.ts';
import { Refusal } from '../../../platform/errors.ts';
import { excerpt } from '../../../platform/words.ts';
import { columns } from '../../columns.ts';

// Loops as the command line prints them, from the same reading as the console's.

export function loadLoop(root: string, id: string): Loop {
  checkLoopId(id);
  const loop = loadLoops(root).find((each) => each.id === id);
  if (loop) return loop;
  throw new Refusal(`This project has no loop named ${id}. See popcorn loop list.`);
}

export function loopRows(loops: readonly Loop[]): string[] {
  return columns(
    loops.map(({ id, gate, state, backend, objective }) => [
      id,
      gate,
      state,
      backend,
      excerpt(objective, 60),
    ]),
  );
}

/** The texts that a reviewer reads at the loop's gate. */
export function textsUnderReview({ gate, state }: Loop): TextName[] {
  if (state === 'failed' || state === 'running') return ['log'];
  if (state !== 'review') return ['retro'];
  return gate === 'spec' || gate === 'plan' ? [gate] : ['diff', 'verification'];
}

function nextCommands({ id, gate, state, blockers, isAsking }: Loop): string[] {
  if (state === 'running' || isOver({ state })) return [];
  const reject = `reject ${id} --feedback TEXT${isAsking ? ' --again' : ''}`;
  const giveUp = isAsking || state === 'failed' ? [`abort ${id}`] : [];
  if (state === 'failed') return [`resume ${id}`, ...giveUp];
  if (gate === 'merge') return [`merge ${id}`];
  return [...(blockers.length === 0 ? [`approve ${id}`] : []), reject, ...giveUp];
}

/** Where the loop stands, what was found, what to read and what can be done next. */
export function loopLines(root: string, loop: Loop): string[] {
  const { id, gate, state, backend, model, worktree, adrs, findings, usage } = loop;
  const texts = textsUnderReview(loop).filter((name) => loop.texts[name]);
  const rows = [
    ['executor', `${backend}${model ? ` (${model})` : ''}, ${usageText(usage)}`],
    ...(isOver(loop) ? [] : [['worktree', worktree]]),
    ...(isOver(loop) ? [] : [['merges into', loop.mainBranch]]),
    ...texts.map((name) => [name, join(root, shownPath(id, TEXT_FILES[name]))]),
    ...(loop.texts.changes === null
      ? []
      : [['changed', `since the rejection: popcorn loop show ${id} changes`]]),
    ...(gate === 'spec' && state === 'review'
      ? adrs.map(({ path, title }) => ['ADR', `${path}: ${title}`])
      : []),
    ...nextCommands(loop).map((command, index) => [index === 0 ? 'next' : 'or', `popcorn loop ${command}`]),
  ];
  return [
    `Loop ${id} ${loopStatus(loop).replace(/\.$/, '')}.`,
    ...[...findings.map(findingText), ...columns(rows)].map((line) => `  ${line}`),
  ];
}
