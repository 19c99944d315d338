import type { Teammate } from '../protocols/pairing/rules/teammates.ts';
import type { Session } from '../protocols/pairing/session.ts';

// The protocols in few words, as a brief teaches them.

export function seatRules(session: Session, as: string, agent: Teammate | undefined): string[] {
  const { command, mode } = session;
  const task = agent?.task ?? 'TASK';
  const bySeat: Record<string, string[]> = {
    driver: [
      `As driver you alone edit, and only inside your write set. Start with: session task-start ${task} ${as} "next action" -- PATH...`,
      `After each edit, or one batch of like edits: session log "${agent?.name ?? as}: what changed, and where"`,
      'Advice is input, and the approach is yours. Answer it with: session resolve ID FIXED|REJECTED|INCORPORATED|NOTED "why"',
      `To finish, run the tests, commit, then: session task-complete ${task} ${as} done "result, and each objection's ID and outcome"`,
      `Then run session snapshot ${as} ${task} and fill it in. You navigate next.`,
    ],
    navigator: [
      `As navigator you edit nothing. Take the seat with: session task-claim ${task} ${as} navigator`,
      `Read ahead, and before the driver edits: session ready ${as} ${task} risk_check|test_plan|spec_check|review_note "the main point"`,
      'Follow the checkpoints in LOG.md, and verify the result at the end. You drive next.',
    ],
    advisor: [
      `As advisor you edit nothing. Review the checkpoints and finished work, and after each look: session review ${as}`,
    ],
  };
  const own = agent?.task && agent.role ? bySeat[agent.role] : undefined;
  return [
    `"session" below means ${command}. Read LOG.md and ADVICE.md beside it before you start and before you finish, and never edit them by hand.`,
    `Say when your seat or phase changes: session state ${as} ROLE driving|navigating|waiting_on_driver|waiting_on_verification|completed|bench|shutdown ${task} - "next action"`,
    ...(own && !session.task(task)?.meta
      ? [`${task} has no folder yet, which the commands below need. First run: session task-init ${task}`]
      : []),
    ...(own ?? [
      'You have no seat yet. The lead will give you one; then run popcorn brief again.',
      ...Object.values(bySeat).flat(),
    ]),
    `Raise advice with: session advice OBJECTION|SMELL|STEER|FYI ID ${as} "text". IDs look like OBJ-3-01, SML-3-01, STR-3-01 and FYI-3-01.`,
    'An OBJECTION says that something is wrong, and blocks every task until it is answered. Read the file again before you raise one. The rest block nothing.',
    mode === 'team'
      ? 'Talk to your pair with SendMessage. Complete the task with TaskUpdate too. context-store.log lists the edits.'
      : `Talk in the task's chat: session chat ${task} ${as} KIND "text". Read it with chat-read, and mark your place with cursor-ack.`,
    'If the whole approach is wrong, say ESCALATION in the chat, and the lead is told.',
    `Before your context runs out: session handoff ${as}, and fill it in. When asked: session retro ${as} "what helped, what to change"`,
  ];
}

export function leadRules(session: Session | null): string[] {
  const command = session?.command ?? 'session';
  return [
    'You plan and steer. You do not write the code.',
    ...(session
      ? []
      : ['Start with: popcorn init TEAM --agents A,B,C. It shows what earlier retros recommended.']),
    'Split the work into three to six small tasks: popcorn assign --title T --done-when D --files PATH... [--after TASK]',
    `Start each ${session?.mode === 'team' ? 'teammate' : 'subagent'} with the output of popcorn brief NAME as its prompt, and resume one the same way.`,
    'When a task is done, run popcorn assign. The navigator then drives and the driver navigates; override that only for a bugfix lane.',
    'popcorn status shows what blocks and who is silent. Prompt an agent with: popcorn nudge NAME TEXT',
    'On an ESCALATION, have the driver pause, then decide whether to redirect, restart or go on.',
    `To finish: have an agent verify the whole, then popcorn retro request, ${command} shutdown, popcorn retro draft, and ${command} close.`,
  ];
}

export function independentRules(as: string): string[] {
  return [
    `1. Join first: popcorn agent join --register ${as}. If it finds work that an earlier session left, take that up with --adopt NAME.`,
    `2. Reserve before you edit: popcorn agent reserve PATH --as ${as}. Release it when you are done.`,
    `3. When a file changes under you, do not undo it. Look for the reason: popcorn agent inbox --as ${as}`,
    `4. Explain any edit inside another agent's hold, an incursion: popcorn agent send "what and why" --as ${as} --to OWNER --category INFO`,
    `5. Keep your heartbeat during long work: popcorn agent heartbeat --as ${as}. After 15 silent minutes others may take your holds.`,
    `6. Acknowledge each HANDOFF and BLOCKED: popcorn agent ack ID --as ${as}`,
    '',
    '| Excuse | Why it fails |',
    '|---|---|',
    '| "It is a one-line fix" | One line is enough to break what the owner is halfway through |',
    '| "I will explain afterwards" | The owner sees the change first, and reverts it |',
    '| "Nobody else is working here" | popcorn agent status takes a second, and knows |',
    '| "I am too busy for a heartbeat" | Silence looks the same as a crash |',
    '',
    'Red flags: a silent incursion; mocking or stubbing code that another agent holds, to get around it; reverting a change that you do not understand.',
  ];
}

export function mailboxRules(as: string, mailbox: string | undefined): string[] {
  return [
    mailbox
      ? `Sessions write to each other in ${mailbox}/. Its README.md has the rules.`
      : 'There is none yet. To hand work to another session or machine: popcorn comms init HANDLE...',
    `At the start, and before and after each piece of work: popcorn comms inbox --as ${as}. Answer what you owe first.`,
    `Write only with: popcorn comms post TYPE "subject" --as ${as} --body "text". Commit the entry with its code, and never edit an old one.`,
    `Grill every handoff that you receive: popcorn comms grill --as ${as} --re "its subject". Answer a grill with EVIDENCE, question by question.`,
  ];
}
