import type { Command } from 'commander';
import { examine, repair } from '../../doctor/doctor.ts';
import type { Finding } from '../../doctor/finding.ts';
import { examineHooks, repairHooks } from '../../doctor/hooks.ts';
import { loadBoard, type Board } from '../../board/board.ts';
import { ACTIVE_TEAM, FILES, GATE_KINDS } from '../../protocols/pairing/files.ts';
import { activeTeam } from '../../protocols/pairing/teams.ts';
import { attempt } from '../../platform/errors.ts';
import { readText } from '../../files/read.ts';
import { filesOf, warningText, type Warning } from '../../files/reading/files.ts';
import { count, excerpt } from '../../platform/words.ts';
import { placeToShow, withExample, withTeam } from '../options.ts';
import { print, printLines } from '../output.ts';

/** What the lead must do about a warning that stops the team, and that `--fix` cannot decide. Null for any other. */
function remedyFor({ files, session }: Board, { file, line }: Warning): string | null {
  const isUnreadable = (kinds: typeof GATE_KINDS): boolean =>
    kinds.flatMap((kind) => filesOf(files, kind)).some(({ path, fault }) => path === file && fault !== null);
  if (isUnreadable(GATE_KINDS)) return 'Save it again as UTF-8, or run: popcorn settle files';
  if (isUnreadable([FILES.log])) return 'Put a readable file in its place; --fix cannot.';
  const isUnclear =
    file === `${session?.folder ?? ''}/ADVICE.md` &&
    session?.ledger.suspects.some((each) => each.line === line);
  return isUnclear && !session?.isClosed
    ? `Say what it is: popcorn settle objection|text ${line ?? ''}`
    : null;
}

function isExplained({ file, line }: Warning, findings: readonly Finding[]): boolean {
  return findings.some(({ explains }) => explains?.file === file && (explains.line ?? line) === line);
}

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn doctor --fix')
    .option('--fix', 'repair what it finds, keeping a copy of each file that it replaces')
    .action(async ({ fix }: { fix?: boolean }) => {
      const place = placeToShow(command);
      const { root } = place;
      const team = place.team === null ? null : { root, team: place.team };
      if (fix) printLines(await repairHooks(root));
      if (fix && team) {
        const { repaired, copies } = await repair(team);
        printLines(repaired.map(({ fault, cure }) => `fixed: ${fault}\n  done: ${cure}`));
        if (copies !== null) print(`Copies of what was replaced are in ${copies}`);
      }

      const findings = team ? examine(team) : [];
      const board = loadBoard(place);
      const warnings = board.warnings
        .filter((warning) => !isExplained(warning, findings))
        .map((warning) => ({ text: warningText(warning), remedy: remedyFor(board, warning) }));
      const hooks = await examineHooks(root);
      const named = attempt(() => readText(root, ACTIVE_TEAM))?.trim();
      const problems =
        findings.filter(({ isHarmless }) => !isHarmless).length +
        warnings.filter(({ remedy }) => remedy !== null).length +
        hooks.problems;
      const allClear = team ? `nothing wedges team ${team.team}` : 'this project has no team';
      printLines([
        ...findings.map(
          ({ fault, cure, isHarmless }) =>
            `${isHarmless ? 'note' : 'problem'}: ${fault}\n  --fix will ${cure}`,
        ),
        ...warnings.map(({ text, remedy }) =>
          remedy === null ? `warning: ${text}` : `problem: ${text}\n  ${remedy}`,
        ),
        ...(named && activeTeam(root) === null
          ? [`warning: ${ACTIVE_TEAM} names ${excerpt(named)}, which does not exist. Run popcorn init TEAM.`]
          : []),
        ...hooks.lines,
        `doctor: ${problems > 0 ? count(problems, 'problem') : allClear}`,
      ]);
      if (problems > 0) process.exitCode = 1;
    });
}
