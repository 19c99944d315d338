/** The agent clients that have an adapter. */
export const CLIENTS = ['claude', 'codex', 'opencode', 'copilot', 'gemini'] as const;
export type Client = (typeof CLIENTS)[number];
