import type { ScreenMarks } from '../screen-rows.ts';

export const claudeScreen: ScreenMarks = {
  // In shell mode it is a `!`.
  prompt: '❯',
  foldedPaste: /^\[Pasted text #\d+[^\]]*\]$/,
  trustDialog: /Yes, I trust this/,
  permissionDialog: /Do you want to .*\? ❯? ?1\. Yes/,
  entry: /^\S|^\s+⎿\s+Interrupted/,
  failure: /^\S (API Error.*|You[’']ve (?:hit|reached) your .*limit.*)/,
  interruption: /^⎿ Interrupted/,
  // A user's own status line may take the footer's place.
  isWorking: (lastEntry, footer) =>
    footer.includes('esc to interrupt') || /^[·✢✳✶✻✽*] [^.]+…/.test(lastEntry),
};
