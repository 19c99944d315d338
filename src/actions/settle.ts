import { accessSync, chmodSync, constants, statSync } from 'node:fs';
import { LEAD } from '../protocols/names.ts';
import { settlementEntry } from '../protocols/pairing/formats/ledger-text.ts';
import type { Suspect } from '../protocols/pairing/formats/ledger.ts';
import { enterAdvice, writeAdvice } from '../protocols/pairing/operations/advice.ts';
import { setAside } from '../protocols/pairing/operations/set-aside.ts';
import { changeTeam, readSession, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { adviceTaskPart, nextAdviceId } from '../protocols/pairing/rules/advice.ts';
import { unreadableRecords } from '../protocols/pairing/rules/gate.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { attempt, Refusal } from '../platform/errors.ts';
import { teamFolder } from '../platform/project.ts';
import { listed } from '../platform/words.ts';
import { confined } from '../files/confine.ts';
import { refuseTeammate } from './only-lead.ts';

// The lead's word on what the gate could not read.

export const SETTLEMENTS = ['objection', 'text'] as const;
export type Settlement = (typeof SETTLEMENTS)[number];

function chosen(suspects: readonly Suspect[], lines: readonly number[]): readonly Suspect[] {
  const stray = lines.find((wanted) => !suspects.some(({ line }) => line === wanted));
  if (stray !== undefined) {
    throw new Refusal(`Line ${stray} of ADVICE.md is not in doubt. See: popcorn settle`);
  }
  if (suspects.length === 0) throw new Refusal('No line of ADVICE.md is in doubt.');
  return lines.length === 0 ? suspects : suspects.filter(({ line }) => lines.includes(line));
}

function raiseFrom(write: TeamWrite, suspects: readonly Suspect[]): string[] {
  const { session } = write;
  const taken = session.advice.map(({ id }) => ({ id }));
  return suspects.map(({ passage }) => {
    const written = /\bOBJ-\w+-\d{1,9}\b/.exec(passage)?.[0];
    const isFree =
      written !== undefined && !taken.some(({ id }) => id.toUpperCase() === written.toUpperCase());
    const id = isFree
      ? written
      : nextAdviceId(taken, 'OBJECTION', adviceTaskPart(session.currentTask?.id ?? null));
    taken.push({ id });
    writeAdvice(write, { id, type: 'OBJECTION', author: null, text: passage.replaceAll('\\n', '\n').trim() });
    return id;
  });
}

/**
 * Says that unclear lines are objections, which are then raised in full, or only text. With no lines it means all.
 * `shown` is the line as the lead saw it, where the file may have changed since.
 */
export async function settleLines(
  team: Team,
  as: Settlement,
  lines: readonly number[],
  shown?: string,
): Promise<string> {
  refuseTeammate('settles what cannot be read');
  return changeTeam({ ...team, by: LEAD }, {}, (write) => {
    const suspects = chosen(write.session.ledger.suspects, lines);
    if (shown !== undefined && suspects.some(({ text }) => text !== shown)) {
      throw new Refusal('ADVICE.md has changed meanwhile. Look at the line again.');
    }
    const ids = as === 'objection' ? raiseFrom(write, suspects) : [];
    for (const { text } of suspects) {
      write.batch.append(write.path('ADVICE.md'), settlementEntry(text, as === 'objection', LEAD));
    }
    const numbers = suspects.map(({ line }) => line);
    write.event('settle', { as, lines: numbers });
    const which = `${numbers.length > 1 ? 'lines' : 'line'} ${listed(numbers.map(String))} of ADVICE.md`;
    return as === 'objection' ? `Raised ${listed(ids)} from ${which}.` : `Settled ${which} as text.`;
  });
}

/** Gives the owner back the use of a file or folder. False when that was not what kept it from being read. */
function reopen({ root }: Team, path: string): boolean {
  const target = attempt(() => confined(root, path));
  const stats = target === undefined ? undefined : attempt(() => statSync(target));
  if (target === undefined || !stats) return false;
  const wanted = stats.isDirectory() ? 0o700 : 0o600;
  if (
    attempt(() => (accessSync(target, constants.R_OK | (stats.isDirectory() ? constants.X_OK : 0)), true))
  ) {
    return false;
  }
  if (stats.uid !== process.getuid?.()) {
    throw new Refusal(
      `${path} belongs to user ${stats.uid}, who must let you use it. Nothing else can settle it.`,
    );
  }
  chmodSync(target, stats.mode | wanted);
  return true;
}

/**
 * Makes the team's records readable again: by their permissions if that is the cause, and otherwise by
 * setting the file aside for a new one. Objections that the other record holds stay open. Gives what was done.
 */
export async function settleFiles(team: Team): Promise<string[]> {
  refuseTeammate('settles what cannot be read');
  const folder = teamFolder(team.team);
  const reopened = [folder, `${folder}/ADVICE.md`, `${folder}/events.jsonl`].filter((path) =>
    reopen(team, path),
  );
  const done = reopened.map((path) => `Gave you back the permission to use ${path}.`);
  if (unreadableRecords(readSession(team)).length === 0) {
    if (done.length === 0) {
      throw new Refusal(`The records of team ${team.team} can be read. Nothing was changed.`);
    }
    return done;
  }
  return changeTeam({ ...team, by: LEAD }, {}, (write) => {
    const records = unreadableRecords(write.session);
    const moved = records.map(({ name, path }) => {
      const copy = setAside(write, name);
      return `Moved ${path} to ${copy}. Look there for an objection that was written by hand.`;
    });
    if (records.some(({ name }) => name === 'ADVICE.md')) {
      write.batch.append(write.path('ADVICE.md'), '# Advice\n');
      for (const item of write.session.advice) enterAdvice(write, item);
    }
    write.event('settle', { as: 'files', files: records.map(({ name }) => name) });
    return [...done, ...moved];
  });
}
