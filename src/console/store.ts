import type { ReactElement } from 'react';
import type { Tone } from './terminal/theme.ts';

/** A value that a feature keeps while its view is not shown, such as a filter. */
export interface Setting<Value> {
  readonly name: string;
  readonly initial: Value;
}

export interface State {
  readonly view: string;
  /** For each view, the pane that the lead has moved to. */
  readonly focus: Readonly<Partial<Record<string, string>>>;
  readonly isZoomed: boolean;
  /** The last is on top. */
  readonly dialogs: readonly { readonly id: number; readonly element: ReactElement }[];
  readonly opened: number;
  readonly message: { readonly text: string; readonly tone: Tone; readonly at: number } | null;
  readonly settings: Readonly<Record<string, unknown>>;
  /** When the lead first and last pressed a key. While a command runs, the last is the key before its own. */
  readonly pressed: { readonly first: number; readonly last: number } | null;
}

export type Action =
  | { readonly type: 'pressed'; readonly at: number }
  | { readonly type: 'show'; readonly view: string }
  | { readonly type: 'focus'; readonly pane: string }
  | { readonly type: 'zoom'; readonly isZoomed: boolean }
  | { readonly type: 'open'; readonly element: ReactElement; readonly isBeneath?: boolean }
  | { readonly type: 'close'; readonly id: number }
  | { readonly type: 'tell'; readonly message: State['message'] }
  | { readonly type: 'set'; readonly name: string; readonly value: unknown };

export const HOME = 'pair';

export const INITIAL_STATE: State = {
  view: HOME,
  focus: {},
  isZoomed: false,
  dialogs: [],
  opened: 0,
  message: null,
  settings: {},
  pressed: null,
};

export function reduce(state: State, action: Action): State {
  switch (action.type) {
    case 'pressed':
      return {
        ...state,
        message: null,
        pressed: { first: state.pressed?.first ?? action.at, last: action.at },
      };
    case 'show':
      return { ...state, view: action.view, isZoomed: false };
    case 'focus':
      return { ...state, focus: { ...state.focus, [state.view]: action.pane } };
    case 'zoom':
      return { ...state, isZoomed: action.isZoomed };
    case 'open': {
      const dialog = { id: state.opened, element: action.element };
      const dialogs = action.isBeneath ? [dialog, ...state.dialogs] : [...state.dialogs, dialog];
      return { ...state, dialogs, opened: state.opened + 1 };
    }
    case 'close':
      return { ...state, dialogs: state.dialogs.filter(({ id }) => id !== action.id) };
    case 'tell':
      return { ...state, message: action.message };
    case 'set':
      return { ...state, settings: { ...state.settings, [action.name]: action.value } };
  }
}
