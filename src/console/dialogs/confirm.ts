import { paragraph } from '../terminal/line.ts';
import type { App } from '../app.ts';
import type { Dialog } from './dialog.ts';

/** Asks before something that cannot be undone. Only `y` agrees, so that a stray Enter never does. */
export function confirm(app: App, title: string, question: string, onYes: () => void): void {
  const dialog: Dialog = {
    press(input) {
      const answer = input.type === 'key' ? input.name.toLowerCase() : '';
      if (answer === 'y' || answer === 'n') app.close(dialog);
      if (answer === 'y') onYes();
    },
    draw: (width, height) => ({
      title,
      lines: paragraph(`${question} (y/n)`, width).slice(-height),
      hints: [
        ['y', 'yes'],
        ['n', 'no'],
      ],
    }),
  };
  app.open(dialog);
}
