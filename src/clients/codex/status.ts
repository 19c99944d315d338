import type { StatusReader } from '../status-reader.ts';

/** Codex keeps no status. Its transcript tells how a turn ended, and only its screen that a prompt was answered. */
export const codexStatus: StatusReader = { ownStatus: () => null };
