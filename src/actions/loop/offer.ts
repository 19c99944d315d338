import { attempt } from '../../platform/errors.ts';
import { compareText, unique } from '../../platform/lists.ts';
import { findProjectToSetUp } from '../../platform/project.ts';
import { startingPoint } from '../../protocols/branch/worktree.ts';
import type { Loop } from '../../protocols/loop/loops.ts';
import { BACKENDS, findRecord, type BackendName, type LoopRecord } from '../../protocols/loop/record.ts';
import { earlierLessons } from '../../protocols/loop/retro.ts';
import { installedBackends } from './backend.ts';

/** What a form for a new loop is filled with. */
export interface StartOffer {
  /** Where the lead works. The loop merges into the branch that is checked out there. */
  readonly checkout: string;
  readonly branch: string;
  /** The likeliest first. */
  readonly backends: readonly BackendName[];
  /** The latest loop's commands, from its record and so never an agent's. */
  readonly last: Pick<LoopRecord, 'verify' | 'run'> | null;
  readonly lessons: readonly string[];
  /** An unused ID, from the first words of an objective. */
  idFor(objective: string): string;
}

const SMALL_WORDS = /^(?:a|an|the|to|of|as|in|on|for|and|with)$/;

function idFor(objective: string, loops: readonly Loop[]): string {
  if (objective.trim() === '') return '';
  const plain = objective.slice(0, 200).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = (plain.match(/[a-z\d]{1,18}/g) ?? []).filter((word) => !SMALL_WORDS.test(word));
  const name = words.slice(0, 3).join('-') || 'loop';
  for (let number = 1; ; number += 1) {
    const id = number === 1 ? name : `${name}-${number}`;
    if (!loops.some((loop) => loop.id === id)) return id;
  }
}

/** Refuses where no loop could start. */
export async function startOffer(root: string, loops: readonly Loop[]): Promise<StartOffer> {
  const { checkout } = findProjectToSetUp(root);
  const { mainBranch } = await startingPoint(checkout, 'loop');
  const startOf = ({ history }: Loop): string => history[0]?.at ?? '';
  const [latest] = loops.toSorted((a, b) => compareText(startOf(b), startOf(a)));
  const last = (latest && attempt(() => findRecord(root, latest.id))) ?? null;
  return {
    checkout,
    branch: mainBranch,
    backends: unique([...(last ? [last.backend] : []), ...installedBackends(), 'command', ...BACKENDS]),
    last,
    lessons: earlierLessons(loops),
    idFor: (objective) => idFor(objective, loops),
  };
}
