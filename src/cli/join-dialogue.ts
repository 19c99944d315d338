import { createInterface } from 'node:readline/promises';
import type { Candidate } from '../actions/join.ts';
import { Refusal } from '../platform/errors.ts';
import { notify } from './output.ts';

export type JoinChoice = { readonly adopt: string } | { readonly register: string };

export function describeCandidates(candidates: readonly Candidate[]): string {
  if (candidates.length === 0) return 'No earlier agent left uncommitted changes or an unfinished task.';
  return [
    'Earlier agents left work here:',
    ...candidates.map(({ name, evidence }) => `  ${name}: ${evidence}`),
  ].join('\n');
}

/** Asks whether to take up an earlier identity, or which new name to register. */
export async function askWhoToBe(candidates: readonly Candidate[]): Promise<JoinChoice> {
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
  const adopted = candidates.find(({ name }) => name.toLowerCase() === answer.toLowerCase());
  return adopted ? { adopt: adopted.name } : { register: answer };
}
