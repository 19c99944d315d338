import type { Thresholds } from '../../platform/config.ts';
import { shellWord } from '../../platform/words.ts';

/** The clients compact somewhere above this, and a handoff needs room of its own. */
const LOW_FROM_PERCENT = 80;

export function isContextLow(percent: number | null, { contextPercent }: Thresholds): boolean {
  return percent !== null && percent >= (contextPercent ?? LOW_FROM_PERCENT);
}

export function handoffRequest(command: string, agent: string): string {
  return `Your context is running low. Before it is compacted, run ${command} handoff ${shellWord(agent)} and bring the file that it names up to date, so that a fresh start loses nothing. Then go on.`;
}
