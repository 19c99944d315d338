import { clamp } from '../../platform/lists.ts';
import type { Line } from '../terminal/line.ts';
import type { App } from '../app.ts';
import type { Detail, Subject } from '../pane.ts';
import type { Dialog, DialogScene, KeyInput } from './dialog.ts';

/** Text to read and scroll. A command's key acts on `subject`, so that one can read and then decide. */
export class Reader implements Dialog {
  readonly #app: App;
  readonly #detail: Detail;
  readonly #subject: Subject | undefined;
  #wrapped: { width: number; lines: readonly Line[] } | undefined;
  #top = 0;
  #page = 1;

  constructor(app: App, detail: Detail, subject?: Subject) {
    this.#app = app;
    this.#detail = detail;
    this.#subject = subject;
  }

  press(input: KeyInput): void {
    const name = input.type === 'key' ? input.name : '';
    const command = this.#app.keymap.commandFor(name, this.#app);
    const steps: Partial<Record<string, number>> = {
      down: 1,
      up: -1,
      'page-down': this.#page,
      'page-up': -this.#page,
      bottom: 1e9,
      top: -1e9,
    };
    const step = name === 'space' ? this.#page : steps[command?.id ?? ''];
    if (step !== undefined) {
      this.#top = clamp(this.#top + step, 0, Math.max(0, (this.#wrapped?.lines.length ?? 0) - this.#page));
    } else if (['detail', 'quit', 'help'].includes(command?.id ?? '')) this.#app.close(this);
    else if (command?.writes && this.#subject) {
      this.#app.close(this);
      this.#app.perform(command, this.#subject);
    }
  }

  draw(width: number, height: number): DialogScene {
    if (this.#wrapped?.width !== width) this.#wrapped = { width, lines: this.#detail.lines(width) };
    const { lines } = this.#wrapped;
    this.#page = height;
    this.#top = clamp(this.#top, 0, Math.max(0, lines.length - height));
    const below = lines.length - this.#top - height;
    const remedy = this.#subject?.advice === undefined ? null : this.#app.keyOf('resolve');
    return {
      title: this.#detail.title,
      lines: lines.slice(this.#top, this.#top + height),
      note: below > 0 ? `${below} more` : '',
      hints: [
        ['Esc', 'back'],
        ...(lines.length > height ? [['↑↓', 'scroll'] as const] : []),
        ...(remedy === null ? [] : [[remedy, 'resolve'] as const]),
      ],
    };
  }
}
