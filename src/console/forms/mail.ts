import { checkScope } from '../../actions/reserve.ts';
import { post } from '../../actions/send.ts';
import { checkHasMailbox } from '../../protocols/mail/compose.ts';
import { POST_TYPES, type PostType } from '../../protocols/mail/outbox.ts';
import { grillDraft } from '../../protocols/mail/texts.ts';
import { unique } from '../../platform/lists.ts';
import { muted } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { Form } from '../dialogs/form.ts';
import type { Subject } from '../pane.ts';

const ANYONE = '(by the rules)';
const REPLIES: Partial<Record<PostType, PostType>> = {
  QUESTION: 'ANSWER',
  'ACTION-REQUESTED': 'ANSWER',
  GRILL: 'EVIDENCE',
};

/** A new entry under the lead's own handle; a reply, when `answered` is given. */
export function openPost(app: App, answered?: Subject['post']): void {
  const { root, config } = app;
  const { mail, files } = app.board;
  checkHasMailbox(mail);
  const form = new Form(app, {
    title: `${answered ? 'Reply' : 'Post'} as ${config.handle}`,
    verb: 'post',
    startAt: answered ? 'body' : 'subject',
    fields: () => [
      {
        name: 'type',
        label: 'type',
        choices: POST_TYPES,
        initial: answered ? (REPLIES[answered.type] ?? 'ACK') : 'STATUS',
      },
      { name: 'subject', label: 'subject', initial: answered && `on ${answered.subject}` },
      { name: 'body', label: 'body' },
      {
        name: 'to',
        label: 'to',
        choices: [ANYONE, ...unique(mail.mailboxes.flatMap(({ handles }) => handles))],
      },
      { name: 'files', label: 'files', placeholder: 'separated by commas' },
    ],
    preview: () => (answered ? [[muted(`Re: ${answered.id}`)]] : []),
    async submit(value) {
      const body =
        value('type') === 'GRILL' && answered && value('body') === ''
          ? grillDraft(answered).body
          : value('body');
      const paths = value('files')
        .split(',')
        .filter((path) => path.trim() !== '')
        .map((path) => checkScope({ root, checkout: root }, path));
      const to = value('to') === ANYONE ? undefined : value('to');
      const draft = {
        as: config.handle,
        type: value('type'),
        subject: value('subject'),
        body,
        to,
        files: paths,
        re: answered?.id,
        mailbox: answered?.mailbox,
        mayOpenOutbox: true,
      };
      return `Posted ${(await post({ root, team: files.team }, draft)).header}`;
    },
  });
  app.open(form);
}
