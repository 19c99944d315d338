import { printLines, writeAll } from '../output.ts';
import type { Subcommand } from './subcommand.ts';

// Loaded only when asked for, since the other subcommands need neither git nor the snapshots' reader.

export const CODE: Record<string, Subcommand> = {
  diff: {
    usage: 'AGENT [TASK]',
    summary: 'Show the changes of the current task that you have not been shown yet',
    async run({ team, arg }) {
      const { showUnseen } = await import('../../protocols/code/operations/show.ts');
      const { printableCode } = await import('../../protocols/code/unified.ts');
      const { diff, notes, markShown } = await showUnseen(team, arg(0), arg(1) || null);
      writeAll(1, printableCode(diff));
      printLines(notes);
      markShown();
    },
  },
  'take-snapshots': {
    usage: '',
    summary: 'Wait until the snapshots of the code that are due have been taken; popcorn runs this itself',
    async run({ team }) {
      await (await import('../../protocols/code/operations/take.ts')).workOnRequests(team);
    },
  },
};
