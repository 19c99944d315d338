import { MINUTE, SECOND } from '../../../platform/time.ts';
import type { Player } from '../../../recording/player.ts';
import type { Command, Feature, Ui } from '../../ui.ts';

type Act = (player: Player) => unknown;

function command(id: string, keys: string[], does: string, act: Act, hint?: string): Command {
  const run = ({ source: { player } }: Ui): unknown => player && act(player);
  return { id, keys, does, hint, run, group: 'Replay', needs: 'replay' };
}

const seekBy = (length: number) => (player: Player) => player.seek(player.position + length);
const speedBy = (step: 1 | -1) => (player: Player) => player.changeSpeed(step);

const jump = (direction: 1 | -1) => (player: Player) => {
  const moment = player.jump(direction);
  const side = direction === 1 ? 'later' : 'earlier';
  return moment ? `${moment.kind}: ${moment.text}` : `There is no ${side} key moment.`;
};

function toggleSkipping(player: Player): string {
  player.skipsQuiet = !player.skipsQuiet;
  return player.skipsQuiet ? 'Skipping quiet stretches.' : 'Playing quiet stretches.';
}

export const replay: Feature = {
  commands: [
    command('pause', ['space'], 'Pause or play', (player) => player.togglePause(), 'pause'),
    command('next-moment', [']'], 'Jump to the next key moment', jump(1), 'next moment'),
    command('previous-moment', ['['], 'Jump to the key moment before', jump(-1)),
    command('faster', ['+', '='], 'Play faster, up to 64x', speedBy(1), 'faster'),
    command('slower', ['-'], 'Play slower, down to 0.5x', speedBy(-1)),
    command('forward', ['right'], 'Go 10 seconds on', seekBy(10 * SECOND), 'seek'),
    command('rewind', ['left'], 'Go 10 seconds back', seekBy(-10 * SECOND)),
    command('far-forward', ['>'], 'Go 5 minutes on', seekBy(5 * MINUTE)),
    command('far-rewind', ['<'], 'Go 5 minutes back', seekBy(-5 * MINUTE)),
    command('step', ['.'], 'Step to the next change', (player) => player.step(1), 'step'),
    command('step-back', [','], 'Step back one change', (player) => player.step(-1)),
    command('start', ['0'], 'Go to the start', seekBy(-Infinity)),
    command('end', ['$'], 'Go to the end, or back to live', seekBy(Infinity)),
    command('skip-quiet', ['s'], 'Skip quiet stretches, or stop doing so', toggleSkipping, 'skip quiet'),
  ],
};
