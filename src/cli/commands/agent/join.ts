import type { Command } from 'commander';
import { createInterface } from 'node:readline/promises';
import { adopt, adoptionCandidates, register, type Candidate } from '../../../actions/join.ts';
import { loadBoard } from '../../../board/board.ts';
import { Refusal } from '../../../platform/errors.ts';
import { uncommittedPaths } from '../../../platform/git-status.ts';
import { shellWord } from '../../../platform/words.ts';
import { nearName } from '../../../protocols/near-name.ts';
import { checkAgent, checkName, sameAgent } from '../../../protocols/names.ts';
import { callersPlace, projectOf } from '../../options.ts';
import { notify, print } from '../../output.ts';
import { heardFrom } from '../../speaker.ts';
import { remindOfDebts } from '../../reminders.ts';

type JoinChoice = { readonly adopt: string } | { readonly register: string };

function describeCandidates(candidates: readonly Candidate[]): string {
  if (candidates.length === 0) return 'No earlier agent left uncommitted changes or an unfinished task.';
  return [
    'Earlier agents left work here:',
    ...candidates.map(({ name, evidence }) => `  ${name}: ${evidence}`),
  ].join('\n');
}

/** Asks whether to take up an earlier identity, or which new name to register. */
async function askWhoToBe(candidates: readonly Candidate[]): Promise<JoinChoice> {
  notify(describeCandidates(candidates));
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const ended = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const question =
    candidates.length > 0
      ? 'Type one of those names to adopt it, or a new name to register: '
      : 'Type a name to register: ';
  const answer = (await Promise.race([terminal.question(question).catch(() => ''), ended])).trim();
  terminal.close();
  if (answer === '') throw new Refusal('No name was given, so nothing was changed.');
  const adopted = candidates.find(({ name }) => sameAgent(name, answer));
  return adopted ? { adopt: adopted.name } : { register: answer };
}

export async function join(
  options: { register?: string; adopt?: string; role?: string; nonInteractive?: boolean },
  command: Command,
): Promise<void> {
  const place = callersPlace(command);
  const role = options.role === undefined ? null : checkName(options.role, 'role');
  const uncommitted = (await uncommittedPaths(projectOf(command).checkout)) ?? [];
  const board = loadBoard(place);
  const candidates = adoptionCandidates(board, uncommitted);
  let choice: JoinChoice;
  if (options.adopt !== undefined) choice = { adopt: options.adopt };
  else if (options.register !== undefined) choice = { register: options.register };
  else if (!options.nonInteractive && process.stdin.isTTY) choice = await askWhoToBe(candidates);
  else {
    throw new Refusal(
      `${describeCandidates(candidates)}\nChoose with ${candidates.length > 0 ? '--adopt NAME or ' : ''}--register NAME.`,
    );
  }

  const name = checkAgent('adopt' in choice ? choice.adopt : choice.register);
  if ('adopt' in choice) print(`Adopted ${name}: ${(await adopt(place, name, role, uncommitted)).evidence}.`);
  else {
    await register(place, name, role);
    print(`Registered ${name}.`);
    const near = nearName(
      name,
      board.agents.map((agent) => agent.name),
    );
    if (near !== null) {
      notify(`There is also an agent named ${near}. If that is you, use --adopt ${shellWord(near)}.`);
    }
    if (options.register !== undefined && candidates.length > 0) notify(describeCandidates(candidates));
  }
  remindOfDebts(place, name);
  await heardFrom(place, name, 'join');
}
