import type { Key } from 'ink';

export interface Press {
  /** The character itself, a word such as `enter`, `up` or `ctrl+w`, or `paste`. */
  readonly name: string;
  /** What it would put into a text field. */
  readonly text: string;
  /** Where the mouse was, for `click`, `wheel-up` and `wheel-down`. */
  readonly at?: { readonly x: number; readonly y: number };
}

const NAMED = {
  upArrow: 'up',
  downArrow: 'down',
  leftArrow: 'left',
  rightArrow: 'right',
  pageUp: 'pageup',
  pageDown: 'pagedown',
  home: 'home',
  end: 'end',
  return: 'enter',
  tab: 'tab',
  backspace: 'backspace',
  delete: 'delete',
} as const;

const MOUSE: Partial<Record<string, string>> = { 0: 'click', 64: 'wheel-up', 65: 'wheel-down' };

export function typed(text: string): Press {
  return { name: text === ' ' ? 'space' : text, text };
}

/** Names what Ink's useInput reports. Null for what means nothing here, such as letting go of a key. */
export function pressOf(input: string, key: Key): Press | null {
  const [, button, column, row, edge] = /^\[<(\d+);(\d+);(\d+)([Mm])$/.exec(input) ?? [];
  if (button !== undefined) {
    const name = edge === 'M' && MOUSE[button];
    return name ? { name, text: '', at: { x: Number(column) - 1, y: Number(row) - 1 } } : null;
  }
  if (key.eventType === 'release') return null;
  if (key.escape) return { name: 'escape', text: '' };
  if (input === '\n') return { name: 'ctrl+j', text: '' };
  const named = Object.entries(NAMED).find(([flag]) => key[flag as keyof Key])?.[1];
  const isShifted = key.shift && (key.tab || key.return);
  const modifiers = `${key.ctrl ? 'ctrl+' : ''}${key.meta ? 'alt+' : ''}${isShifted ? 'shift+' : ''}`;
  if (named !== undefined || modifiers !== '') return { name: modifiers + (named ?? input), text: '' };
  return input === '' ? null : typed(key.shift ? input.toUpperCase() : input);
}

/** Whether a config file may bind this. */
export function isKeyName(name: string): boolean {
  const words = [...Object.values(NAMED), 'escape', 'space', 'shift+tab'];
  return /^(.|ctrl\+[a-z])$/u.test(name) || words.includes(name);
}

const LABELS: Partial<Record<string, string>> = {
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
  'shift+tab': 'S-Tab',
};

export function keyLabel(key: string): string {
  if (key.startsWith('ctrl+')) return `^${key.slice(5).toUpperCase()}`;
  return LABELS[key] ?? (/^[a-z]{2}/.test(key) ? key.charAt(0).toUpperCase() + key.slice(1) : key);
}
