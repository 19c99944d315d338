import { count, excerpt, listed, shellWord } from '../../../platform/words.ts';
import type { Plan, PlanTask } from '../plan.ts';

// How a plan was read, for the lead to see before anybody starts on it.

/** From this many open tasks on, their fixed price in requests is worth a word. */
const MIN_LONG_PLAN = 13;

/** What the plan says of a task besides its title. `nameOf` names the task at an index. */
export function taskFacts({ isDone, after, files }: PlanTask, nameOf: (index: number) => string): string[] {
  const awaited = after.map((link) => (typeof link === 'number' ? nameOf(link) : link));
  if (isDone) return ['done already'];
  return [
    ...(awaited.length > 0 ? [`after ${awaited.join(', ')}`] : []),
    ...(files.length > 0 ? [`files: ${files.join(', ')}`] : []),
  ];
}

const MAX_NAMED = 12;

function someOf(titles: readonly string[]): string {
  const named = titles.slice(0, MAX_NAMED).map((title) => `"${excerpt(title, 40)}"`);
  return listed(titles.length > MAX_NAMED ? [...named, `${titles.length - MAX_NAMED} more`] : named);
}

/** What was not taken for work, and what the lead may want to ask for. */
export function planAdvice(plan: Plan): string[] {
  const { asides, guesses, check, tasks, openSections } = plan;
  const open = tasks.filter(({ isDone }) => !isDone).length;
  const isLong = open >= MIN_LONG_PLAN && openSections > 1 && openSections <= open / 2;
  return [
    ...(guesses.length > 0
      ? [`Check this guess: nothing marks the tasks, so they are taken from under ${someOf(guesses)}.`]
      : []),
    ...(asides.length > 0 ? [`Background, not tasks: the lists under ${someOf(asides)}.`] : []),
    ...(check === null
      ? []
      : [`The plan names a check, which runs only if you ask: popcorn verify --run ${shellWord(check)}`]),
    ...(isLong
      ? [`Each task costs the pair a round of requests. --by-section makes ${openSections} of these ${open}.`]
      : []),
  ];
}

export function planWarnings(file: string, { unplaced }: Pick<Plan, 'unplaced'>): string[] {
  return unplaced.map(({ line, text }) => `${file}:${line}: left out: ${text}`);
}

/** The reading where no team is known. What needs a look comes first, since a form may cut off the end. */
export function describePlan(plan: Plan): string[] {
  const { goal, tasks } = plan;
  const done = tasks.filter(({ isDone }) => isDone).length;
  const rows = tasks.map((task, index) => {
    const facts = taskFacts(task, (other) => String(other + 1));
    const number = String(index + 1).padStart(String(tasks.length).length);
    return `  ${number}. ${task.title}${facts.length > 0 ? ` (${facts.join('; ')})` : ''}`;
  });
  return [
    ...(goal === '' ? [] : [`Goal: ${goal}`]),
    ...plan.unplaced.map(({ line, text }) => `Left out, on line ${line}: ${text}.`),
    ...planAdvice(plan),
    `${count(tasks.length, 'task')}${done > 0 ? `, ${done} done already` : ''}:`,
    ...rows,
  ];
}
