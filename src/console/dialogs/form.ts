import { messageOf } from '../../platform/errors.ts';
import { clamp } from '../../platform/lists.ts';
import { cell, keycap, muted, paragraph, strong, type Line } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { windowStart, type Dialog, type DialogScene, type KeyInput } from './dialog.ts';
import { TextField } from './text-field.ts';

export interface Field {
  readonly name: string;
  readonly label: string;
  /** Its value until the lead changes it. It may follow the other fields and the board. */
  readonly initial?: string;
  readonly placeholder?: string;
  /** Makes it a choice, turned with the left and right keys. */
  readonly choices?: readonly string[];
}

/** What the lead has typed or chosen. A field that was left alone is absent. */
export type Changed = Readonly<Partial<Record<string, string>>>;

export interface FormSpec {
  readonly title: string;
  /** What Enter does, in a word. */
  readonly verb: string;
  readonly startAt?: string;
  readonly fields: (changed: Changed) => readonly Field[];
  /** What Enter would do, or why it would be refused. */
  readonly preview?: (value: (name: string) => string, changed: Changed, width: number) => readonly Line[];
  /** Gives the message to show. When it throws, the form stays, with all that was typed. */
  readonly submit: (value: (name: string) => string, changed: Changed) => Promise<string> | string;
}

export class Form implements Dialog {
  readonly #app: App;
  readonly #spec: FormSpec;
  readonly #changed: Record<string, string> = {};
  readonly #editors = new Map<string, TextField>();
  #focus: number;
  #error: string | null = null;
  #isBusy = false;

  constructor(app: App, spec: FormSpec) {
    this.#app = app;
    this.#spec = spec;
    this.#focus = Math.max(
      0,
      this.#fields.findIndex(({ name }) => name === spec.startAt),
    );
  }

  get #fields(): readonly Field[] {
    return this.#spec.fields(this.#changed);
  }

  #valueOf({ name, initial, choices }: Field): string {
    return this.#changed[name] ?? initial ?? choices?.[0] ?? '';
  }

  #reader(fields: readonly Field[]): (name: string) => string {
    const values = new Map(fields.map((field) => [field.name, this.#valueOf(field)]));
    return (name) => values.get(name) ?? '';
  }

  #editor(field: Field): TextField {
    const kept = this.#editors.get(field.name);
    const editor = kept?.text === this.#valueOf(field) ? kept : new TextField(this.#valueOf(field));
    this.#editors.set(field.name, editor);
    return editor;
  }

  press(input: KeyInput): void {
    const fields = this.#fields;
    const field = fields[this.#focus];
    const name = input.type === 'key' ? input.name : '';
    const step = ({ tab: 1, down: 1, 'shift+tab': -1, up: -1 } as Partial<Record<string, number>>)[name];
    if (this.#isBusy) return;
    if (name === 'enter') void this.#submit();
    else if (step !== undefined) this.#focus = (this.#focus + step + fields.length) % fields.length;
    else if (field) {
      const before = this.#valueOf(field);
      const editor = field.choices ? null : this.#editor(field);
      editor?.press(input);
      const after = editor?.text ?? turned(field.choices ?? [], before, name);
      if (after !== before) [this.#changed[field.name], this.#error] = [after, null];
    }
  }

  async #submit(): Promise<void> {
    [this.#isBusy, this.#error] = [true, null];
    try {
      const message = await this.#spec.submit(this.#reader(this.#fields), this.#changed);
      this.#app.close(this);
      this.#app.done(message);
    } catch (error) {
      this.#error = messageOf(error);
      if (!this.#app.isOpen(this)) this.#app.open(this);
    }
    this.#isBusy = false;
    this.#app.host.invalidate();
  }

  draw(width: number, height: number): DialogScene {
    const fields = this.#fields;
    const { title, verb, preview } = this.#spec;
    this.#focus = clamp(this.#focus, 0, fields.length - 1);
    const labelWidth = Math.max(...fields.map(({ label }) => label.length));
    const rows = fields.map((field, index): Line => {
      const isFocused = index === this.#focus;
      const value = this.#valueOf(field);
      const label = cell(field.label, labelWidth + 1, isFocused ? 'key' : 'muted');
      if (field.choices) {
        return [label, ...(isFocused ? [keycap('‹ '), strong(value), keycap(' ›')] : [value])];
      }
      return [
        label,
        ...(isFocused
          ? this.#editor(field).draw(width - labelWidth - 2, field.placeholder)
          : [value || muted(field.placeholder ?? '')]),
      ];
    });
    const outlook =
      this.#error === null
        ? (preview?.(this.#reader(fields), this.#changed, width) ?? [])
        : paragraph(`✗ ${this.#error}`, width, 'danger');
    // On a small screen the reason for a refusal matters more than fields that are not being edited.
    const room = Math.min(rows.length, Math.max(1, height - Math.min(outlook.length, Math.ceil(height / 2))));
    const start = windowStart(this.#focus, rows.length, room);
    const gap = outlook.length > 0 && room + outlook.length < height ? [[]] : [];
    return {
      title,
      lines: [...rows.slice(start, start + room), ...gap, ...outlook].slice(0, height),
      note: this.#isBusy ? 'working…' : room < rows.length ? `${this.#focus + 1}/${rows.length}` : '',
      hints: [
        ['Enter', verb],
        ['Esc', 'cancel'],
        ...(fields.length > 1 ? [['Tab', 'next field'] as const] : []),
        ...(fields[this.#focus]?.choices ? [['←→', 'change'] as const] : []),
      ],
    };
  }
}

/** The next choice to the left or right, or the next that starts with a typed letter. */
function turned(choices: readonly string[], value: string, key: string): string {
  const index = choices.indexOf(value);
  if (key === 'left') return choices.at(Math.max(index, 0) - 1) ?? value;
  const following = [...choices.slice(index + 1), ...choices.slice(0, index + 1)];
  if (key === 'right' || key === 'space') return following[0] ?? value;
  return (
    following.find((choice) => key.length === 1 && choice.toLowerCase().startsWith(key.toLowerCase())) ??
    value
  );
}
