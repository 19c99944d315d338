import { existsSync } from 'node:fs';
import { namesIn } from '../../files/read.ts';
import { DEFAULT_MAILBOX } from './outbox.ts';

function mailboxesInDocs(root: string): string[] {
  return namesIn(root, 'docs')
    .filter((area) => !area.startsWith('.') && existsSync(`${root}/docs/${area}/comms`))
    .map((area) => `docs/${area}/comms`);
}

/** The Markdown files of every mailbox. */
export function mailboxFiles(root: string): string[] {
  return [DEFAULT_MAILBOX, ...mailboxesInDocs(root)].flatMap((mailbox) =>
    namesIn(root, mailbox)
      .filter((name) => name.endsWith('.md') && !name.startsWith('.'))
      .map((name) => `${mailbox}/${name}`),
  );
}

export function hasMailbox(root: string): boolean {
  return mailboxFiles(root).length > 0;
}
