import type { Command } from 'commander';
import { dismiss } from '../../actions/dismiss.ts';
import { loadBoard } from '../../board/board.ts';
import { isNotice, noticeId } from '../../protocols/pairing/rules/skipped-steps.ts';
import { Refusal } from '../../platform/errors.ts';
import { excerpt } from '../../platform/words.ts';
import { teamOf, withExample, withTeam } from '../options.ts';
import { printLines } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn dismiss            # list the notices', 'popcorn dismiss OBJ-2-01')
    .argument('[subject]', "a task, an objection's ID, or KIND:SUBJECT as listed")
    .action(async (subject: string | undefined) => {
      const team = teamOf(command);
      const notices = loadBoard(team).needs.filter(isNotice);
      if (subject === undefined) {
        const lines = notices.map((need) => `${noticeId(need)}  ${need.text}`);
        printLines(lines.length > 0 ? lines : ['There is no notice to dismiss.']);
        return;
      }
      const meant = notices.filter((need) =>
        [noticeId(need), need.subject].some((name) => name.toUpperCase() === subject.toUpperCase()),
      );
      if (meant.length === 0) {
        throw new Refusal(`No notice is about ${excerpt(subject, 60)}. See: popcorn dismiss`);
      }
      await dismiss(team, meant);
      printLines(meant.map(({ text }) => `Dismissed: ${text}`));
    });
}
