import type { ScreenMarks } from '../screen-rows.ts';

export const codexScreen: ScreenMarks = {
  prompt: '›',
  foldedPaste: /^\[Pasted Content \d+ chars\]$/,
  trustDialog: /Trust and continue|Hooks need review/,
  permissionDialog: /Would you like to .*\? .*1\. Yes/,
  // A symbol, since the rest of a wrapped error is not indented.
  entry: /^[^\x00-\x7f] /,
  failure: /^■ (?!Conversation interrupted)(.*)/,
  interruption: /^■ Conversation interrupted/,
  isWorking: (lastEntry) =>
    /\(\d[\dhms ]* • esc to interrupt\)|\(press esc to interrupt and send/.test(lastEntry),
};
