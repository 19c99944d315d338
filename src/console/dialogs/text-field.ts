import { muted, type Line } from '../terminal/line.ts';
import { printable } from '../../platform/sanitize.ts';
import { graphemes, widthOf } from '../terminal/width.ts';
import type { KeyInput } from './dialog.ts';

/** A line of text being typed, with the editing keys of a shell. A paste keeps its line breaks. */
export class TextField {
  #before: string;
  #after = '';

  constructor(text = '') {
    this.#before = text;
  }

  get text(): string {
    return this.#before + this.#after;
  }

  /** False when the key is not one for editing. */
  press(input: KeyInput): boolean {
    const name = input.type === 'key' ? input.name : '';
    if (input.type === 'paste') this.#before += printable(input.text);
    else if (name === 'space' || /^.$/u.test(name)) this.#before += name === 'space' ? ' ' : printable(name);
    else return this.#edit(name);
    return true;
  }

  #edit(name: string): boolean {
    const [before, after] = [this.#before, this.#after];
    const char = {
      back: graphemes(before.slice(-64)).at(-1)?.length ?? 0,
      on: graphemes(after.slice(0, 64))[0]?.length ?? 0,
    };
    const word = {
      back: /\S*\s*$/.exec(before.slice(-200))?.[0].length ?? 0,
      on: /^\s*\S*/.exec(after)?.[0].length ?? 0,
    };
    const edits: [keys: string[], distance: number, deletes: boolean][] = [
      [['left', 'ctrl+b'], -char.back, false],
      [['right', 'ctrl+f'], char.on, false],
      [['ctrl+left', 'alt+left', 'alt+b'], -word.back, false],
      [['ctrl+right', 'alt+right', 'alt+f'], word.on, false],
      [['home', 'ctrl+a'], -before.length, false],
      [['end', 'ctrl+e'], after.length, false],
      [['backspace'], -char.back, true],
      [['delete', 'ctrl+d'], char.on, true],
      [['ctrl+w', 'alt+backspace'], -word.back, true],
      [['alt+d'], word.on, true],
      [['ctrl+u'], -before.length, true],
      [['ctrl+k'], after.length, true],
    ];
    const [, distance, deletes] = edits.find(([keys]) => keys.includes(name)) ?? [];
    if (distance === undefined) return false;
    const [text, target] = [before + after, before.length + distance];
    this.#before = text.slice(0, deletes ? Math.min(target, before.length) : target);
    this.#after = text.slice(deletes ? Math.max(target, before.length) : target);
    return true;
  }

  /** The part around the cursor that fits in `width` cells. */
  draw(width: number, placeholder = ''): Line {
    const shown = (text: string): string[] => graphemes(text.replaceAll('\n', '¶').replaceAll('\t', ' '));
    const [under = ' ', ...after] = shown(this.#after.slice(0, width * 8));
    const before = shown(this.#before.slice(-width * 8));
    let [start, used] = [before.length, widthOf(under) + 1];
    while (start > 0 && (used += widthOf(before[start - 1] ?? '')) <= width) start -= 1;
    return [
      start > 0 && muted('…'),
      before.slice(start).join(''),
      { text: under, tone: 'selection' },
      after.join(''),
      this.text === '' && muted(placeholder),
    ];
  }
}
