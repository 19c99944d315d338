import { checkMessageSize } from '../../../platform/limits.ts';
import { checkLine } from './checks.ts';
import type { TeamWrite } from './team-write.ts';

/** Says what the session is for. The write must have read the goal that the session has now. */
export function writeGoal(write: TeamWrite, typed: string, background: string): void {
  const title = checkLine(typed, 'goal');
  checkMessageSize(background);
  const { goal } = write.session;
  if (goal?.title === title && goal.background === background) return;
  write.batch.replace(write.path('GOAL.md'), `# ${title}\n${background && `\n${background}\n`}`);
  write.event('goal', { goal: title });
}
