import type { Command } from 'commander';
import { examine, mend } from '../../doctor/doctor.ts';
import { loadBoard } from '../../board/board.ts';
import { describeHooks } from '../../hooks/installation.ts';
import { ACTIVE_TEAM } from '../../protocols/pairing/files.ts';
import { activeTeam } from '../../protocols/pairing/teams.ts';
import { attempt } from '../../platform/errors.ts';
import { readText } from '../../files/read.ts';
import { warningText, type Warning } from '../../files/reading/files.ts';
import { count, excerpt } from '../../platform/words.ts';
import { placeToShow, withExample, withTeam } from '../options.ts';
import { print, printLines } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn doctor --fix')
    .option('--fix', 'mend what it finds, keeping a copy of each file that it replaces')
    .action(async ({ fix }: { fix?: boolean }) => {
      const place = placeToShow(command);
      const { root } = place;
      const team = place.team === null ? null : { root, team: place.team };
      if (fix && team) {
        const { mended, copies } = await mend(team);
        printLines(mended.map(({ fault, cure }) => `fixed: ${fault}\n  done: ${cure}`));
        if (copies !== null) print(`Copies of what was replaced are in ${copies}`);
      }
      const findings = team ? examine(team) : [];
      const unmendable = loadBoard(place).warnings.filter(
        ({ file, line }) => !findings.some(({ fault }) => fault.startsWith(`${file}:${line ?? ''}:`)),
      );
      const named = attempt(() => readText(root, ACTIVE_TEAM))?.trim();
      const isWedging = ({ file, message }: Warning): boolean =>
        /\/(ADVICE\.md|LOG\.md|events\.jsonl)$/.test(file) && message.startsWith('cannot be read:');
      const problems =
        findings.filter(({ isHarmless }) => !isHarmless).length + unmendable.filter(isWedging).length;
      printLines([
        ...findings.map(
          ({ fault, cure, isHarmless }) =>
            `${isHarmless ? 'note' : 'problem'}: ${fault}\n  --fix will ${cure}`,
        ),
        ...unmendable.map((warning) =>
          isWedging(warning)
            ? `problem: ${warningText(warning)}\n  Put a readable file in its place; --fix cannot.`
            : `warning: ${warningText(warning)}`,
        ),
        ...(named && activeTeam(root) === null
          ? [`warning: ${ACTIVE_TEAM} names ${excerpt(named)}, which does not exist. Run popcorn init TEAM.`]
          : []),
        ...describeHooks(root),
        `doctor: ${problems > 0 ? count(problems, 'problem') : team ? `nothing wedges team ${team.team}` : 'this project has no team'}`,
      ]);
      if (problems > 0) process.exitCode = 1;
    });
}
