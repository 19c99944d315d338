import type { Command } from 'commander';
import { loadBoard } from '../../board/board.ts';
import { summaryOf } from '../../protocols/pairing/summary.ts';
import { Failure } from '../../platform/errors.ts';
import { placeToShow, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn summary').action(() => {
    const place = placeToShow(command);
    const { session } = loadBoard(place);
    if (!session) throw new Failure(`There is no team in ${place.root}. Start one with popcorn up.`);
    print(summaryOf(session).trimEnd());
  });
}
