export interface LaunchOptions {
  /** Where the agent works. */
  readonly folder: string;
  readonly model: string | null;
  /** The conversation to go on with; null for a new one. */
  readonly sessionId: string | null;
  /** Folders that the protocols' commands write in, and that a sandbox would otherwise keep them from. */
  readonly writable: readonly string[];
}

/** How a client is started for an agent. Nothing here may loosen its permission checks or its sandbox. */
export interface ClientLaunch {
  /** The npm package that has the program, which is named as the client is. */
  readonly npmPackage: string;
  /** All arguments but the last, which is the first prompt. */
  readonly args: (options: LaunchOptions) => string[];
  /** What it sets for the commands that it runs. A client that inherited these would take itself for a child. */
  readonly childVariables: RegExp;
  /** Whether a command line is that of the teammate `name`, as the client itself starts one in a pane. */
  readonly isTeammate: (commandLine: string, name: string) => boolean;
}
