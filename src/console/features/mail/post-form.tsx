import { unique } from '../../../platform/lists.ts';
import { count } from '../../../platform/words.ts';
import { checkHasMailbox } from '../../../protocols/mail/compose.ts';
import type { Post } from '../../../protocols/mail/post.ts';
import { POST_TYPES, type PostType } from '../../../protocols/mail/outbox.ts';
import { grillDraft } from '../../../protocols/mail/texts.ts';
import { Form, Markdown } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';

const ANYONE = '(by the rules)';
const REPLIES: Partial<Record<PostType, PostType>> = {
  QUESTION: 'ANSWER',
  'ACTION-REQUESTED': 'ANSWER',
  GRILL: 'EVIDENCE',
};

/** A new entry under the lead's own handle; a reply, when `answered` is given. */
export function openPost(ui: Ui, answered?: Post): void {
  const { root, config } = ui;
  const { mail, files } = ui.board;
  checkHasMailbox(mail);
  ui.open(
    <Form
      title={`${answered ? 'Reply' : 'Post'} as ${config.handle}`}
      draftName={`post ${answered?.id ?? ''}`}
      verb="post"
      startAt={answered ? 'body' : 'subject'}
      fields={[
        {
          name: 'type',
          choices: POST_TYPES,
          initial: answered ? (REPLIES[answered.type] ?? 'ACK') : 'STATUS',
        },
        { name: 'subject', initial: answered && `on ${answered.subject}` },
        { name: 'body' },
        { name: 'to', choices: [ANYONE, ...unique(mail.mailboxes.flatMap(({ handles }) => handles))] },
        { name: 'files', placeholder: 'separated by commas' },
      ]}
      preview={
        answered && <Markdown text={`Re: ${answered.id}\n${answered.body.slice(0, 600)}`} tone="muted" />
      }
      onSubmit={async ({ type, subject, body, to, files: paths }) => {
        const { checkScope } = await import('../../../actions/holds.ts');
        const { post } = await import('../../../actions/mail.ts');
        const draft = {
          as: config.handle,
          type,
          subject,
          body: type === 'GRILL' && answered && body === '' ? grillDraft(answered).body : body,
          to: to === ANYONE ? undefined : to,
          files: paths
            .split(',')
            .filter((path) => path.trim() !== '')
            .map((path) => checkScope({ root, checkout: root }, path)),
          re: answered?.id,
          mailbox: answered?.mailbox,
          mayOpenOutbox: true,
        };
        const { header, file, risks, notices } = await post({ root, team: files.team }, draft);
        const { travelNotice } = await import('../../../protocols/mail/travel.ts');
        return [
          `Posted ${header}.`,
          risks.length > 0 && `It records ${count(risks.length, 'RISK', 'RISKs')}.`,
          ...notices,
          await travelNotice(root, file, `press ${ui.keyOf('sync-mail') ?? 'the key for sync-mail'}`),
        ]
          .filter(Boolean)
          .join(' ');
      }}
    />,
  );
}
