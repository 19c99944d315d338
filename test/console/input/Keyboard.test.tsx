import { describe, expect, test } from 'vitest';
import { Form } from '../../../src/console/components/Form.tsx';
import { FEATURES } from '../../../src/console/features/index.ts';
import { commandsOf } from '../../../src/console/input/keymap.ts';
import { PAIR } from '../../support/board.ts';
import { pairProject } from '../../support/project.ts';
import { consoleOnFiles, consoleOnProject } from '../support.tsx';

/** Words whose letters are the keys of commands, up to forcing the close. */
const WORDS = 'accyy quickly';

describe('no key falls through to a command', () => {
  test('behind the key that opens a form', () => {
    expect(consoleOnFiles(PAIR).type(`n${WORDS}`).screen).toMatch(/Nudge[^]*text +accyy quickly/);
  });

  test('behind a command that opens its form late', async () => {
    async function run(ui) {
      await new Promise(setImmediate);
      ui.open(<Form title="Late" verb="send" fields={[{ name: 'text' }]} onSubmit={() => ''} />);
    }
    const features = [
      { commands: [{ id: 'late', keys: ['%'], does: 'Open late', group: 'Tests', run }] },
      ...FEATURES,
    ];
    await consoleOnFiles(PAIR, { features, commands: commandsOf(features) })
      .type(`%${WORDS}`)
      .shows(/Late[^]*text +accyy quickly/);
  });

  test.each(['alt+enter', '\x1bb', '\x1b[13;2u'])('after %j on a choice', (key) => {
    expect(consoleOnFiles(PAIR).type('n', 'kept', 'up', key, 'zzz').screen).toMatch(/Nudge[^]*text +kept/);
  });

  test('behind an error box', () => {
    expect(consoleOnFiles(PAIR).type('x', 'alt+enter', WORDS).screen).toMatch(
      /Not done[^]*No advice is open/,
    );
  });

  test('behind a command that a closed team does not offer', () => {
    const closed = consoleOnFiles({ ...PAIR, '.closed.json': {} });
    expect(closed.type('o', WORDS).screen).toMatch(/Not done[^]*This team is closed/);
  });

  test('in a paste, where no field is open', () => {
    const lead = consoleOnFiles(PAIR);
    const before = lead.screen;
    expect(lead.type('\x1b[200~', WORDS, 'enter', '\x1b[201~').screen).toBe(before);
  });
});

test('a draft outlives Esc, and is gone once it has been sent', async () => {
  const lead = consoleOnProject(pairProject()).type('n', 'Half a thought', 'escape', '2', 'n');
  await lead.shows(/text +Half a thought/);
  await lead.type('enter').shows('Queued for ada');
  await lead.type('n').shows('Enter sends');
});

test("a config's key wins over any default", () => {
  const keysOf = (config, id) => commandsOf(FEATURES, config).find((command) => command.id === id).keys;
  expect([keysOf({ nudge: 'b' }, 'nudge'), keysOf({ nudge: 'b' }, 'nudge-all')]).toEqual([['b'], []]);
  expect([keysOf({ nudge: 'a' }, 'nudge'), keysOf({ nudge: 'a' }, 'assign')]).toEqual([['a'], []]);
});

test('no two commands share a default key in one place, unless they are about different things', () => {
  const places = commandsOf(FEATURES)
    .filter(({ run, isAbout }) => run && !isAbout)
    .flatMap(({ keys, view, needs }) => keys.map((key) => `${key} ${view} ${needs === 'replay'}`));
  expect(places.filter((place, index) => places.indexOf(place) !== index)).toEqual([]);
});
