import type { Player } from '../../recording/player.ts';
import { MINUTE, SECOND } from '../../platform/time.ts';
import type { App } from '../app.ts';
import { inGroup } from './command.ts';

const withPlayer =
  (use: (player: Player) => unknown) =>
  ({ source: { player } }: App): unknown =>
    player && use(player);
const seekBy = (length: number): ((app: App) => unknown) =>
  withPlayer((player) => player.seek(player.position + length));

function jump(direction: 1 | -1): (app: App) => unknown {
  return withPlayer((player) => {
    const moment = player.jump(direction);
    return moment
      ? `${moment.kind}: ${moment.text}`
      : `There is no ${direction === 1 ? 'later' : 'earlier'} key moment.`;
  });
}

export const REPLAY = inGroup('Replay', { needs: 'replay' }, [
  {
    id: 'pause',
    keys: ['space'],
    does: 'Pause or play',
    hint: ['pause'],
    run: withPlayer((player) => player.togglePause()),
  },
  {
    id: 'next-moment',
    keys: [']'],
    does: 'Jump to the next key moment',
    hint: ['next moment'],
    run: jump(1),
  },
  { id: 'previous-moment', keys: ['['], does: 'Jump to the key moment before', run: jump(-1) },
  {
    id: 'faster',
    keys: ['+', '='],
    does: 'Play faster, up to 64x',
    hint: ['faster'],
    run: withPlayer((player) => player.changeSpeed(1)),
  },
  {
    id: 'slower',
    keys: ['-'],
    does: 'Play slower, down to 0.5x',
    run: withPlayer((player) => player.changeSpeed(-1)),
  },
  { id: 'forward', keys: ['right'], does: 'Go 10 seconds on', hint: ['seek'], run: seekBy(10 * SECOND) },
  { id: 'rewind', keys: ['left'], does: 'Go 10 seconds back', run: seekBy(-10 * SECOND) },
  { id: 'far-forward', keys: ['>'], does: 'Go 5 minutes on', run: seekBy(5 * MINUTE) },
  { id: 'far-rewind', keys: ['<'], does: 'Go 5 minutes back', run: seekBy(-5 * MINUTE) },
  {
    id: 'step',
    keys: ['.'],
    does: 'Step to the next change',
    hint: ['step'],
    run: withPlayer((player) => player.step(1)),
  },
  {
    id: 'step-back',
    keys: [','],
    does: 'Step back one change',
    run: withPlayer((player) => player.step(-1)),
  },
  { id: 'start', keys: ['0'], does: 'Go to the start', run: seekBy(-Infinity) },
  { id: 'end', keys: ['$'], does: 'Go to the end, or back to live', run: seekBy(Infinity) },
  {
    id: 'skip-quiet',
    keys: ['s'],
    does: 'Skip quiet stretches, or stop doing so',
    hint: ['skip quiet'],
    run: withPlayer((player) => {
      player.skipsQuiet = !player.skipsQuiet;
      return player.skipsQuiet ? 'Skipping quiet stretches.' : 'Playing quiet stretches.';
    }),
  },
]);
