import { join } from 'node:path';
import * as z from 'zod/mini';
import { ownBatch } from '../../files/own-folder.ts';
import { readText, stampOf } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { CONSOLE_FOLDER } from '../../platform/project.ts';
import { jsonLine, parseJson } from '../../platform/validate.ts';
import { count, excerpt, shellWord } from '../../platform/words.ts';
import { holdSchema } from '../holds/hold.ts';
import { agentKey, sameAgent } from '../names.ts';
import { claimsOf } from './claims.ts';
import { fetchStamp } from './fetched.ts';
import { loadMail, type Mail } from './mail.ts';
import { mailboxFiles } from './mailboxes.ts';
import { openItems, owedBy } from './rules.ts';

// What hooks and `session` need of the mail is saved: threading 1,000 entries would double the cost of a hook.

const savedSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    stamp: z.string(),
    value: z.object({
      claims: z.array(holdSchema),
      debts: z.array(z.object({ handle: z.string(), total: z.int(), first: z.array(z.string()) })),
    }),
  }),
);
type MailSummary = z.infer<typeof savedSchema>['value'];
type Debt = MailSummary['debts'][number];

const SAVED = `${CONSOLE_FOLDER}/cache/mail.json`;
const MAX_NAMED = 5;

function debtOf(mail: Mail, handle: string): Debt {
  const owed = owedBy(mail, handle);
  return { handle, total: owed.length, first: owed.slice(0, MAX_NAMED).map(({ id }) => excerpt(id, 200)) };
}

export function mailSummary(root: string): MailSummary {
  const paths = mailboxFiles(root);
  if (paths.length === 0) return { claims: [], debts: [] };
  const stamp = [fetchStamp(root), ...paths.map((path) => `${path} ${stampOf(join(root, path))}`)].join('\n');
  const saved = parseJson(attempt(() => readText(root, SAVED)) ?? '', savedSchema).value;
  if (saved?.stamp === stamp) return saved.value;
  const mail = loadMail(root, paths);
  const debtors = new Set(openItems(mail).flatMap((item) => item.owedBy.map(agentKey)));
  const summary = {
    claims: claimsOf(mail).claims,
    debts: [...debtors].map((handle) => debtOf(mail, handle)),
  };
  // It only saves time, so failing to write it is no fault.
  attempt(() =>
    ownBatch(root)
      .replace(SAVED, jsonLine({ version: 1, stamp, value: summary }))
      .commit(),
  );
  return summary;
}

/** What to tell an agent that starts new work; null when it owes nothing. It may save a summary. */
export function owedReminder(root: string, agent: string): string | null {
  const debt = mailSummary(root).debts.find(({ handle }) => sameAgent(handle, agent));
  if (!debt) return null;
  return [
    `Before new work, ${agent} owes ${count(debt.total, 'reply', 'replies')} in the mailbox:`,
    ...debt.first.map((id) => `> ${id}`),
    `Read ${debt.total === 1 ? 'it' : 'them'} with: popcorn comms inbox --as ${shellWord(agent)}`,
  ].join('\n');
}
