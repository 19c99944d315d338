import { join } from 'node:path';
import { loadBoard } from '../../board/board.ts';
import { tokenKindsOf } from '../../board/tokens.ts';
import { exists } from '../../files/read.ts';
import { sum } from '../../platform/lists.ts';
import { shellWord } from '../../platform/words.ts';
import { flagsOf } from '../../protocols/pairing/rules/review.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { reviewPath } from '../finish.ts';
import { branchFor, type Ending } from './record.ts';

/** The last line of `run --json`. */
export interface Result extends Ending {
  readonly team: string;
  readonly branch: string;
  readonly review: string | null;
  readonly flags: readonly { readonly task: string | null; readonly agent: string; readonly text: string }[];
  readonly tokens: Readonly<Record<'input' | 'cached' | 'output', number>>;
}

export function resultOf(team: Team, ending: Ending): Result {
  const board = loadBoard(team);
  const flags = board.session ? flagsOf(board.session) : [];
  const total = (kind: keyof Result['tokens']): number =>
    sum(board.agents.map(({ name }) => tokenKindsOf(board.files, name)?.[kind] ?? 0));
  return {
    ...ending,
    team: team.team,
    branch: branchFor(team.team),
    review: exists(team.root, reviewPath(team)) ? join(team.root, reviewPath(team)) : null,
    flags: flags.map(({ task, agent, text }) => ({ task, agent, text })),
    tokens: { input: total('input'), cached: total('cached'), output: total('output') },
  };
}

const HEADLINES = { done: 'Finished', failed: 'Stopped', needs_you: 'It needs you' };

export function headline({ outcome, reason }: Ending): string {
  return `${HEADLINES[outcome]}: ${reason}`;
}

const amount = (tokens: number): string => tokens.toLocaleString('en-US');

function nextSteps({ outcome, team, branch }: Result): string[] {
  if (outcome !== 'done') return ['The same command goes on from here.'];
  const [flag, name] = [`--team ${shellWord(team)}`, shellWord(branch)];
  return [
    'Nothing was pushed. To merge it:',
    `  popcorn finish --merge ${flag}`,
    'Or to open a pull request:',
    `  git push -u origin ${name}`,
    `  popcorn export ${flag} --summary -o - | gh pr create --head ${name} --fill --body-file -`,
  ];
}

export function resultLines(result: Result): string[] {
  const { branch, review, flags, tokens } = result;
  return [
    headline(result),
    '',
    `Branch  ${branch}`,
    ...(review === null ? [] : [`Review  ${review}`]),
    `Tokens  ${amount(tokens.input)} fresh input, ${amount(tokens.cached)} cached input, ${amount(tokens.output)} output`,
    ...flags.map(
      ({ task, agent, text }) =>
        `Flag    ${[task, agent].filter(Boolean).join(' ')}: ${text.replaceAll('\n', '\n        ')}`,
    ),
    ...(flags.length === 0 ? ['Flags   none'] : []),
    '',
    ...nextSteps(result),
  ];
}
