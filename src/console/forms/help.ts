import { groupBy } from '../../platform/lists.ts';
import { cell, keycap, muted, paragraph, strong, type Line } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { MARKS } from '../chrome.ts';
import { Menu } from '../dialogs/menu.ts';
import { Reader } from '../dialogs/reader.ts';
import { LIVENESS } from '../phrases.ts';

const KEYS_WIDTH = 11;

export function openHelp(app: App): void {
  const groups = groupBy(app.keymap.offered(app, { inAnyView: true }), ({ group }) => group);
  const signs = [...Object.entries(LIVENESS), ...(app.source.player ? Object.entries(MARKS) : [])];
  const lines = (width: number): Line[] => [
    ...[...groups].flatMap(([group, commands]) => [
      [strong(group)],
      ...commands.flatMap((command) =>
        paragraph(command.does, width - KEYS_WIDTH - 1).map((line, index) => [
          cell(index === 0 ? app.keymap.labels(command).join(' ') : '', KEYS_WIDTH, 'key'),
          ...line,
        ]),
      ),
      [],
    ]),
    [strong('Signs')],
    ...signs.map(([meaning, sign]) => [cell(sign.text, KEYS_WIDTH, sign.tone), meaning]),
  ];
  app.open(new Reader(app, { title: 'Help', lines }));
}

export function openPalette(app: App): void {
  const subject = app.navigation.subject;
  const choices = app.keymap.offered(app).map((command) => ({
    line: [command.does, muted(` ${command.id}`)],
    aside: [' ', keycap(app.keymap.labels(command)[0] ?? '')],
    action: {
      label: 'run',
      run() {
        app.close(menu);
        app.perform(command, subject);
      },
    },
  }));
  const menu: Menu = new Menu({ title: 'Commands', isSearchable: true, choices: () => choices });
  app.open(menu);
}
