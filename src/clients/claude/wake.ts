export const claudeWake = {
  // Copilot CLI would run the same entry in the foreground, and hang on it.
  runsWaitHook: (commandLine: string): boolean =>
    process.env.COPILOT_CLI === undefined && !/^(\S*node\S* )?\S*copilot/.test(commandLine),
  wakeCommand: (): null => null,
  mayBeCleared: (): boolean => false,
};
