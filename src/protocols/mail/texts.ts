// The prose that popcorn writes into a mailbox.

const GRILL_QUESTIONS = [
  'Which of your statements did you check by running something, and which do you only believe? Give each command with its output.',
  'Which changes are only partly made? Give file:line for every edit that others depend on.',
  'Which paths have you claimed, and what would break if I changed them?',
  'What do you know about this work that is not written down anywhere else?',
  'If this failed tomorrow, where would you look first?',
];

export function pointerLine(mailbox: string, rules: string): string {
  return `Agents in this repository coordinate through the mailbox at \`${mailbox}/\`. You must read its ${rules} and your inbox before you change anything.`;
}

export function outboxText(handle: string, rules: string): string {
  return `Outbox of ${handle}, who alone writes here. Read ${rules} in this folder first.\n`;
}

export function readmeText(handles: readonly string[]): string {
  return `# Agent mailbox

Agent sessions that share this repository write to each other here. Git carries the messages, and a human reads them too.

Each agent has one outbox, named for its handle. At the start those were: ${handles.join(', ')}.

## Rules

1. Write only in your own outbox, and only at its end. To correct an entry, add another that refers to it.
2. Read the other outboxes when you start, before each piece of work and after it. Answer what you owe before you begin something new.
3. Write for a reader who has none of your context: exact paths, names and numbers.
4. Commit an entry together with the code that it describes.
5. Grill a handoff; do not just thank for it. A grill is answered with EVIDENCE, and an answer that shows no command, output, commit or file:line is recorded as a RISK.
6. The first CLAIM on a path wins. While a grill about it is unanswered, it cannot be released.

## An entry

\`\`\`markdown
## [YYYY-MM-DD HH:MM] TYPE: subject
Re: the time and subject of the entry that this answers, or —
To: a handle, or lead for the human (optional)
Files: paths, separated by commas (optional)

The text.
\`\`\`

| Type | Use it to |
|---|---|
| STATUS | Say what you did, decided or left unfinished |
| ACTION-REQUESTED | Ask a peer to act. It must do so, or decline |
| QUESTION, ANSWER | Ask and reply. An ANSWER always has \`Re:\` |
| GRILL, EVIDENCE | Question a handoff, and reply with output, commits and file:line, numbered as the questions are |
| CLAIM, RELEASE | Take paths, and give them back |
| ACK | Say that you have read an entry. It answers no question and no request |

## Commands

With popcorn installed, these write the form and enforce the rules. Without it, edit your outbox by hand.

\`\`\`sh
popcorn comms inbox --as HANDLE
popcorn comms post STATUS "subject" --as HANDLE --body "text"
popcorn comms grill --as HANDLE --re "subject of the handoff"
popcorn comms sync --as HANDLE
popcorn comms audit
\`\`\`
`;
}

export function grillDraft(handoff: { id: string; subject: string }): {
  type: string;
  subject: string;
  body: string;
  re: string;
} {
  const questions = GRILL_QUESTIONS.map((question, index) => `${index + 1}. ${question}`);
  const body = [
    'Reply with EVIDENCE, numbered as below. A question that you leave out, or answer with no command, output, commit or file:line, is recorded as a RISK.',
    '',
    ...questions,
  ].join('\n');
  return { type: 'GRILL', subject: `grill on ${handoff.subject}`.slice(0, 500), body, re: handoff.id };
}
