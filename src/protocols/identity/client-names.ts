/** The agent clients that have an adapter. */
export const CLIENTS = ['claude', 'codex'] as const;
export type Client = (typeof CLIENTS)[number];
