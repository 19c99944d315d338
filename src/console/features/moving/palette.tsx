import { cell, Menu } from '../../components/index.ts';
import { offered } from '../../input/keymap.ts';
import type { Subject } from '../../subject.ts';
import type { Ui } from '../../ui.ts';

export function openPalette(ui: Ui, subject: Subject): void {
  const choices = offered(ui)
    .filter(({ run }) => run)
    .map(({ id, does }) => ({
      text: `${does} (${id})`,
      aside: [cell(ui.keyOf(id), 'key')],
      action: { word: 'run', closes: true, run: (now: Ui) => now.perform(id, subject) },
    }));
  ui.open(<Menu title="Commands" isSearchable choices={choices} />);
}
