import type { Command } from 'commander';
import { requestRetros } from '../../actions/close-out.ts';
import { LEAD } from '../../protocols/names.ts';
import { draftRetro } from '../../protocols/pairing/operations/retro-draft.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import { retroRoll } from '../../protocols/pairing/rules/notes.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { listed } from '../../platform/words.ts';
import { placeToShow, teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

/** Retros are read, and RETRO.md may be written, after the team has closed. */
function latestTeam(command: Command): Team {
  const { root, team } = placeToShow(command);
  return team === null ? teamOf(command) : { root, team };
}

export function define(retro: Command): void {
  withExample(retro, 'popcorn retro request');
  const subcommand = (name: string, summary: string): Command =>
    withExample(withTeam(retro.command(name).description(summary)), `popcorn retro ${name}`);

  subcommand('request', 'Ask every agent for its retro').action(async (_, command: Command) => {
    const asked = await requestRetros(teamOf(command));
    print(
      asked === null
        ? 'Retros were requested before.'
        : `Requested retros${asked.length > 0 ? ` from ${listed(asked)}` : ''}.`,
    );
  });

  subcommand('show', 'Print the retros, and who still owes one').action((_, command: Command) => {
    const roll = retroRoll(readSession(latestTeam(command)));
    const texts = roll.map(
      ({ agent, retro: text, hasHandoff }) =>
        `## ${agent}\n${text ?? (hasHandoff ? '(left a handoff instead)' : '(not handed in)')}`,
    );
    print(texts.join('\n\n') || 'No agent has joined this team.');
  });

  subcommand('draft', 'Append an entry to RETRO.md, with the facts filled in').action(
    async (_, command: Command) => {
      const { path, isNew } = await draftRetro({ ...latestTeam(command), by: LEAD });
      print(
        `${isNew ? 'Added an entry to' : 'This draft is already in'} ${path}. Finish the lines in {braces}.`,
      );
    },
  );
}
