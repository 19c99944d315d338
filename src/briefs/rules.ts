import { ROLES, type Role } from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { shellWord } from '../platform/words.ts';

// The protocols in few words, as a brief teaches them.

function bySeat(command: string, name: string, task: string): Record<Role, string[]> {
  const as = shellWord(name);
  return {
    driver: [
      'As driver you alone edit, and only inside your write set. Wait for the navigator’s READY before your first edit; if the task is ambiguous, tell it your approach first.',
      `If the lead gave you no seat or no write set, take them: ${command} task-start ${task} ${as} "next action" -- PATH...`,
      'Before you edit a file that others have touched, read it afresh and look at its git log. Never undo work that is not yours. If a linter changes or reverts your edit, read the file again before you retry.',
      `After each edit, or one batch of like edits: ${command} log ${shellWord(`${name}: what changed, and where`)}`,
      `Advice is input, and the approach is yours. Answer it with your reason: ${command} resolve ID FIXED|REJECTED|INCORPORATED|NOTED "why"`,
      'A first fix is not the end: deal with what your pair raises about the same slice, or reject it with your reason, before you finish.',
      `To finish, run the tests, commit only your own files, log the commit’s hash, then: ${command} task-complete ${task} ${as} done "result, and each objection's ID and outcome"`,
      `Then run ${command} snapshot ${as} ${task}, and add the next risk to the file that it names. You navigate next.`,
    ],
    navigator: [
      `As navigator you edit nothing. If the lead has not seated you: ${command} task-claim ${task} ${as} navigator`,
      `Read ahead; for a bug, confirm that it is still there. The driver waits for your READY: ${command} ready ${as} ${task} risk_check|test_plan|spec_check|review_note "the main point"`,
      `After a checkpoint, read the code that you have not seen: ${command} diff ${as}. Check the result once more at the end. You drive next.`,
    ],
    advisor: [
      `As advisor you edit nothing. Review the checkpoints and finished work (${command} diff ${as}), and after each look: ${command} review ${as}`,
    ],
  };
}

/** The rules of every seat, since seats rotate. The agent's own come first, with its task filled in. */
export function seatRules(session: Session, name: string): string[] {
  const { command, mode } = session;
  const as = shellWord(name);
  const agent = session.teammate(name);
  const task = agent?.task ?? 'TASK';
  const seat = ROLES.find((role) => role === agent?.role && agent.task !== null);
  const later = ROLES.filter((role) => role !== seat).flatMap((role) => bySeat(command, name, 'TASK')[role]);
  return [
    'Type the commands below exactly as they start, each as a command of its own. They work from any folder.',
    'When you have nothing to do, end your turn. You are woken when there is something for you, so never poll, sleep or wait in a loop, and send no thanks or acknowledgements.',
    `Read LOG.md and ADVICE.md in ${session.folder}/ before you start and before you finish, and never edit them by hand.`,
    ...(seat && !session.task(task)?.meta
      ? [`${task} has no folder yet, which the commands below need. First run: ${command} task-init ${task}`]
      : []),
    ...(seat
      ? bySeat(command, name, task)[seat]
      : ['You have no seat yet. You will be told when you get one.']),
    ...later,
    `Raise advice with: ${command} advice OBJECTION|SMELL|STEER|FYI ID ${as} "text". IDs look like OBJ-3-01, SML-3-01, STR-3-01 and FYI-3-01.`,
    'An OBJECTION says that something is wrong, and blocks every task until it is answered. Read the file again before you raise one, and give file:line, your evidence and what is required. The rest block nothing.',
    mode === 'team'
      ? 'Talk to your pair with SendMessage. If the task is also on the Agent Team’s list, complete it there with TaskUpdate. A second copy of an assignment that you have finished is an echo: ignore it.'
      : `Talk in the task's chat: ${command} chat ${task} ${as} KIND "text". Read it with chat-read, and mark your place with cursor-ack.`,
    `If the whole approach is wrong, the lead decides, and the pair pauses until then: ${command} escalate ${task} ${as} "why"`,
    `When what you are doing changes in a way that no other command tells: ${command} state ${as} ROLE driving|navigating|waiting_on_driver|waiting_on_verification|completed|bench|shutdown ${task} - "next action"`,
    `Before your context runs out: ${command} handoff ${as}, and fill it in. After a compaction: ${command} brief ${as}`,
    `When asked for a retro, about the process and not the code: ${command} retro ${as} "what helped, what to change"`,
  ];
}

export function independentRules(popcorn: string, as: string): string[] {
  return [
    `1. Join first: ${popcorn} agent join --register ${as}. If it finds work that an earlier session left, take that up with --adopt NAME.`,
    `2. Reserve before you edit: ${popcorn} agent reserve PATH --as ${as}. Release it when you are done.`,
    `3. When a file changes under you, do not undo it. Look for the reason: ${popcorn} agent inbox --as ${as}`,
    `4. Explain any edit inside another agent's hold, an incursion: ${popcorn} agent send "what and why" --as ${as} --to OWNER --category INFO`,
    `5. Keep your heartbeat during long work: ${popcorn} agent heartbeat --as ${as}. After 15 silent minutes others may take your holds.`,
    `6. Acknowledge each HANDOFF and BLOCKED: ${popcorn} agent ack ID --as ${as}`,
    '',
    '| Excuse | Why it fails |',
    '|---|---|',
    '| "It is a one-line fix" | One line is enough to break what the owner is halfway through |',
    '| "I will explain afterwards" | The owner sees the change first, and reverts it |',
    `| "Nobody else is working here" | ${popcorn} agent status takes a second, and knows |`,
    '| "I am too busy for a heartbeat" | Silence looks the same as a crash |',
    '',
    'Red flags: a silent incursion; mocking or stubbing code that another agent holds, to get around it; reverting a change that you do not understand.',
  ];
}

export function mailboxRules(popcorn: string, as: string, mailbox: string | undefined): string[] {
  return [
    mailbox
      ? `Sessions write to each other in ${mailbox}/. Its README.md has the rules.`
      : `There is none yet. To hand work to another session or machine: ${popcorn} comms init HANDLE...`,
    `At the start, and before and after each piece of work: ${popcorn} comms inbox --as ${as}. Answer what you owe first: an ACK answers nothing.`,
    `To send your entries to other clones, and fetch theirs: ${popcorn} comms sync --as ${as}`,
    `Write only with: ${popcorn} comms post TYPE "subject" --as ${as} --body "text". With --to lead it is for the lead. Commit the entry with its code, and never edit an old one.`,
    `Grill every handoff that you receive: ${popcorn} comms grill --as ${as} --re "its subject". Answer a grill with EVIDENCE, question by question.`,
  ];
}
