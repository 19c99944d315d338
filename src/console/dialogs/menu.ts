import { clamp } from '../../platform/lists.ts';
import { keycap, muted, spread, textOf, type Line } from '../terminal/line.ts';
import { windowStart, type Dialog, type DialogScene, type KeyInput } from './dialog.ts';
import { TextField } from './text-field.ts';

export interface Choice {
  readonly line: Line;
  /** What Enter does on this line, if anything. */
  readonly action?: { readonly label: string; readonly run: () => void };
  /** At the right end, in place of the action's label. */
  readonly aside?: Line;
  /** A key that picks this line from anywhere in the menu. */
  readonly shortcut?: string;
}

export interface MenuSpec {
  readonly title: string;
  /** Asked for on every frame, so that the list is live. */
  readonly choices: () => readonly Choice[];
  readonly startAt?: number;
  /** Typing narrows the list. */
  readonly isSearchable?: boolean;
}

/** A list to pick from: a checklist, the palette, teams, panes. */
export class Menu implements Dialog {
  readonly #spec: MenuSpec;
  readonly #query: TextField | null;
  #index: number;

  constructor(spec: MenuSpec) {
    this.#spec = spec;
    this.#query = spec.isSearchable ? new TextField() : null;
    this.#index = spec.startAt ?? 0;
  }

  get #choices(): readonly Choice[] {
    const words = this.#query?.text.toLowerCase().split(/\s+/) ?? [];
    const choices = this.#spec
      .choices()
      .filter(({ line }) => words.every((word) => textOf(line).toLowerCase().includes(word)));
    this.#index = clamp(this.#index, 0, Math.max(0, choices.length - 1));
    return choices;
  }

  press(input: KeyInput): void {
    const choices = this.#choices;
    const name = input.type === 'key' ? input.name : '';
    const steps: Partial<Record<string, number>> = {
      down: 1,
      tab: 1,
      up: -1,
      'shift+tab': -1,
      pagedown: 10,
      pageup: -10,
      ...(!this.#query && { j: 1, k: -1, G: choices.length, g: -choices.length }),
    };
    const step = steps[name];
    if (name === 'enter') choices[this.#index]?.action?.run();
    else if (step !== undefined) this.#index += step;
    else if (this.#query?.press(input)) this.#index = 0;
    else choices.find(({ shortcut }) => shortcut === name)?.action?.run();
  }

  draw(width: number, height: number): DialogScene {
    const choices = this.#choices;
    const query = this.#query ? [[keycap(': '), ...this.#query.draw(width - 2, 'type to search')]] : [];
    const room = Math.max(1, height - query.length);
    const start = windowStart(this.#index, choices.length, room);
    const rows = choices
      .slice(start, start + room)
      .map(({ line, action, aside }) =>
        spread(line, aside ?? [width >= 60 && action && muted(` ${action.label}`)], width),
      );
    const { action } = choices[this.#index] ?? {};
    const shortcuts = choices.flatMap((choice) =>
      choice.shortcut && choice.action ? [[choice.shortcut, choice.action.label] as const] : [],
    );
    return {
      title: this.#spec.title,
      lines: [...query, ...(rows.length > 0 ? rows : [[muted('Nothing here.')]])],
      selected: rows.length > 0 ? query.length + this.#index - start : undefined,
      note: choices.length > room ? `${this.#index + 1}/${choices.length}` : '',
      hints: [
        ...(action ? [['Enter', action.label] as const] : []),
        ['Esc', 'back'],
        ['↑↓', 'move'],
        ...shortcuts,
      ],
    };
  }
}
