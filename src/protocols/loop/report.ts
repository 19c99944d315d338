import type { Files } from '../../system/reading/files.ts';
import type { FileKind } from '../../system/reading/kind.ts';
import type { Report } from '../report.ts';

export interface Loop {
  readonly id: string;
  readonly gate: 'spec' | 'plan' | 'qa' | 'merge' | 'done';
  readonly state: 'running' | 'review' | 'failed' | 'done' | 'aborted';
}

export const LOOP_KINDS: readonly FileKind[] = [];

export const surveyLoops: (root: string) => Record<string, string> = () => ({});
export const loopsOf: (files: Files) => readonly Loop[] = () => [];
export const loopReport: (files: Files) => Report = () => ({});
export const loopJson: (loop: Loop) => object = (loop) => loop;
