import { excerpt, listed } from '../platform/words.ts';
import { sameAgent } from '../protocols/names.ts';
import { isUnattended } from '../protocols/pairing/rules/run.ts';
import type { Session } from '../protocols/pairing/session.ts';

// The protocols in few words, as a brief teaches them. Each answer of `pair` teaches the step that follows.

export function pairRules(session: Session, name: string): string[] {
  const { teammates, tasks, verification, commitsOnApproval, mode } = session;
  const others = teammates.filter((agent) => !sameAgent(agent.name, name) && agent.phase !== 'shutdown');
  const company = others.length > 3 ? 'other agents' : listed(others.map((agent) => agent.name));
  const hasAdvisor = tasks.some(({ advisor }) => advisor !== null);
  const checks = verification?.command ? `runs \`${excerpt(verification.command, 60)}\` and ` : '';
  return [
    `You work ${company ? `with ${company}` : 'alone for now'}. On each task the driver alone edits and the navigator reviews, and then they swap.${hasAdvisor ? ' An advisor only advises.' : ''} Use the shell command \`pair\`. Each answer says what to do next, and what others say or change reaches you by itself.`,
    '- pair ready TEXT: navigator, before the first edit: the risks that you see',
    `- pair submit TEXT: driver, when the task is done${commitsOnApproval ? '' : ' and committed (a sandbox may make you ask for that)'}. popcorn ${checks}shows the navigator your note and the diff${commitsOnApproval ? '. Do not commit: it commits what is approved, with your notes as the message, so start that with a short subject line' : ''}`,
    '- pair approve TEXT: navigator, completes the task',
    '- pair advise objection|smell|steer|fyi TEXT: an objection is a defect, with file:line and evidence, and alone blocks approval',
    '- pair answer ID fixed|rejected|incorporated|noted TEXT',
    '- pair flag TEXT: what the lead must know before merging, such as a breaking change or a departure from the plan',
    '- pair escalate TEXT: only if you cannot go on without the lead',
    '- seldom: pair say TEXT, pair log TEXT (progress in a long task), pair diff, pair retro TEXT (when asked), pair (where things stand)',
    'Every tool call is a paid request, so join commands with &&, and go by the last "Next:". When nothing is due from you, end your turn: you are woken. Never poll, sleep or acknowledge.',
    ...(isUnattended(session)
      ? [
          'Nobody answers questions, and what your sandbox forbids is refused: decide, and flag what you assumed.',
        ]
      : []),
    ...(mode === 'team'
      ? ['If the task is also on the Agent Team’s list, mark it there with TaskUpdate.']
      : []),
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
