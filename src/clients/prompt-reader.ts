/** A client's permission dialog, as far as its pane has room for it. */
export interface Dialog {
  /** Its words without the choices. While these stay the same, it is the same dialog. */
  readonly text: string;
  /** The command as it is drawn, and which end of it is out of sight. Null for anything but a command. */
  readonly command: { readonly text: string; readonly hidden: 'start' | 'end' | null } | null;
  /** The tmux key that allows it this once. Null when no choice is recognised as exactly that. */
  readonly allowKey: string | null;
  readonly denyKey: string;
}

/** Given the plain rows of a screen that shows a permission dialog. */
export type PromptReader = (rows: readonly string[]) => Dialog | null;
