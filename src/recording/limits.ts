import { KB, MB } from '../platform/limits.ts';

/** A recording is played from memory. docs/replay.md gives these to users. */
export const RECORDING_LIMITS = {
  bytes: 512 * MB,
  changes: 1_000_000,
  lineLength: 128 * MB,
  headerLength: 64 * KB,
} as const;

export const LIMITS_TEXT = `${RECORDING_LIMITS.bytes / MB} MB or a million changes`;
