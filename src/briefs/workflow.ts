import type { Mode } from '../protocols/pairing/session.ts';
import { LENSES } from './lenses.ts';

// The lead's workflow, from creating a team to closing it. Its brief and the skill both teach this.

const PREPARE = [
  'You plan and steer, and you write none of the code.',
  'Understand the request first: which files it touches, what could go wrong, and how success can be shown.',
  `Choose two or three agents whose views differ: ${LENSES.map(({ name }) => name).join(', ')}. A definition of that name in .claude/agents/ replaces ours.`,
];

const CREATE =
  'Create the team: popcorn init TEAM --agents A,B,C. With Agent Teams in Claude Code, add --mode team. Apply what it says that earlier retros recommended.';

const PLAN = [
  'Write a Markdown plan whose title is the goal, with three to six small tasks as list items. Indent below each what to do and why, and the lines "Done when:", "Files:" and, if needed, "After:". Add it with: popcorn plan FILE',
  'Seat the first pair with: popcorn assign --driver A --navigator B [--advisor C]',
];

const START: Record<Mode, string> = {
  subagent:
    'Start each agent as a subagent, with the whole output of popcorn brief NAME as its prompt. One that has stopped hears nothing, so resume it the same way when its turn comes.',
  team: 'Create the Agent Team if your client asks for that, and spawn each agent as a teammate under the same name, with the whole output of popcorn brief NAME as its prompt. If you also keep tasks with TaskCreate, start each subject with the task’s ID, as in "T1 Parse fractions": the two lists are numbered apart.',
};

const STEER = [
  'The pair talks without you, and a task ends when its navigator approves it. Then run popcorn assign: the navigator then drives, and the driver navigates. Override that only for a bugfix lane, never for best fit.',
  'popcorn status shows what blocks and who is silent. Pass on guidance, and the user’s words, with: popcorn nudge NAME TEXT',
  'On an ESCALATION, weigh it, then run: popcorn decide redirect|reset|continue "why, and what now"',
  'When an agent was compacted and its handoff is in, let it go, and start a fresh one from popcorn brief NAME.',
  'Add no task that would not change the result.',
];

const END: Record<Mode, string> = {
  subagent: 'Run popcorn session shutdown.',
  team: 'Run popcorn session shutdown, send each teammate a shutdown request, wait until all have left, and delete the Agent Team if your client keeps it.',
};

function finish(ending: string): string[] {
  return [
    'When every task is done, run the whole verification: popcorn verify --run "COMMAND". A failure is a new task.',
    'Ask for retros with popcorn retro request, and read them with popcorn retro show.',
    'Tell the user what was done, what each agent found and what risk remains. popcorn summary has the facts.',
    ending,
    'Run popcorn retro draft, replace each line in {braces} with your own view of the process, and end with: popcorn session close',
  ];
}

/** The steps for a team in `mode`; with null, for a lead who has no team yet. */
export function leadSteps(mode: Mode | null): string[] {
  if (mode !== null) return [...PREPARE, ...PLAN, START[mode], ...STEER, ...finish(END[mode])];
  return [
    ...PREPARE,
    CREATE,
    'Run popcorn hooks install claude (or codex) once in a project, so that objections block and agents hear from each other.',
    ...PLAN,
    `In subagent mode: ${START.subagent}`,
    `In team mode: ${START.team}`,
    ...STEER,
    ...finish(
      `${END.subagent} In team mode, also ask each teammate to shut down, and wait until all have left.`,
    ),
  ];
}

export function numbered(steps: readonly string[]): string[] {
  return steps.map((step, index) => `${index + 1}. ${step}`);
}

export const LEAD_SKILL = {
  name: 'popcorn-xp',
  description:
    'Lead a pair-programming session of several agents with popcorn. Use it when the user asks to pair program on something, to run an XP session, to popcorn a task, or to have a team of agents do it. Do not use it for ordinary work by one agent.',
  text: [
    '# Lead a pairing session',
    'One agent drives and edits, another navigates and advises, and they swap after each task. An OBJECTION blocks the completion of every task until it is fixed, or rejected with a reason. If a team is active already, run popcorn brief lead and go on from there.',
    numbered(leadSteps(null)).join('\n'),
    '## The roster',
    LENSES.map(({ name, description }) => `- ${name}: ${description}`).join('\n'),
  ].join('\n\n'),
} as const;
