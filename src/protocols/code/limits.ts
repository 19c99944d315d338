import { KB, MB } from '../../platform/limits.ts';

/** The caps on what is kept of the code. docs/code.md gives them to users. */
export const CODE_LIMITS = {
  fileBytes: 512 * KB,
  snapshotBytes: 8 * MB,
  /** Of that, how much may be a build's output. */
  bulkBytes: 64 * KB,
  /** A build's folder with more untracked files than this is named, and its files are not. */
  outputFiles: 50,
  /** A longer line is cut for the navigator. */
  lineLength: 2000,
  snapshotFiles: 10_000,
  commitsInSnapshot: 100,
  /** Past this, a team's snapshots name the files that changed and keep no more text. */
  teamTextBytes: 24 * MB,
  teamBytes: 32 * MB,
  storeBytes: 256 * MB,
} as const;
