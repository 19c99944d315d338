import { MINUTE, SECOND } from '../../../platform/time.ts';
import type { Player } from '../../../recording/player.ts';
import type { Command, Feature } from '../../ui.ts';

function playerCommand(
  id: string,
  keys: string[],
  does: string,
  act: (player: Player) => unknown,
  hint?: string,
): Command {
  return {
    id,
    keys,
    does,
    hint,
    group: 'Replay',
    needs: 'replay',
    run: ({ source: { player } }) => player && act(player),
  };
}

const seekBy = (length: number) => (player: Player) => player.seek(player.position + length);

function jump(player: Player, direction: 1 | -1): string {
  const moment = player.jump(direction);
  return moment
    ? `${moment.kind}: ${moment.text}`
    : `There is no ${direction === 1 ? 'later' : 'earlier'} key moment.`;
}

function toggleSkipping(player: Player): string {
  player.skipsQuiet = !player.skipsQuiet;
  return player.skipsQuiet ? 'Skipping quiet stretches.' : 'Playing quiet stretches.';
}

export const replay: Feature = {
  commands: [
    playerCommand('pause', ['space'], 'Pause or play', (player) => player.togglePause(), 'pause'),
    playerCommand(
      'next-moment',
      [']'],
      'Jump to the next key moment',
      (player) => jump(player, 1),
      'next moment',
    ),
    playerCommand('previous-moment', ['['], 'Jump to the key moment before', (player) => jump(player, -1)),
    playerCommand(
      'faster',
      ['+', '='],
      'Play faster, up to 64x',
      (player) => player.changeSpeed(1),
      'faster',
    ),
    playerCommand('slower', ['-'], 'Play slower, down to 0.5x', (player) => player.changeSpeed(-1)),
    playerCommand('forward', ['right'], 'Go 10 seconds on', seekBy(10 * SECOND), 'seek'),
    playerCommand('rewind', ['left'], 'Go 10 seconds back', seekBy(-10 * SECOND)),
    playerCommand('far-forward', ['>'], 'Go 5 minutes on', seekBy(5 * MINUTE)),
    playerCommand('far-rewind', ['<'], 'Go 5 minutes back', seekBy(-5 * MINUTE)),
    playerCommand('step', ['.'], 'Step to the next change', (player) => player.step(1), 'step'),
    playerCommand('step-back', [','], 'Step back one change', (player) => player.step(-1)),
    playerCommand('start', ['0'], 'Go to the start', seekBy(-Infinity)),
    playerCommand('end', ['$'], 'Go to the end, or back to live', seekBy(Infinity)),
    playerCommand(
      'skip-quiet',
      ['s'],
      'Skip quiet stretches, or stop doing so',
      toggleSkipping,
      'skip quiet',
    ),
  ],
};
