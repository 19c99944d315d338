import { unique } from '../../platform/lists.ts';
import { memoEach } from '../../platform/memo.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { isTeammate } from '../names.ts';
import { bystander, entry, type Need, type Report } from '../report.ts';
import type { Mail } from './mail.ts';
import { claimsOf, openItems, type OpenItem } from './rules.ts';

function need({ post, owedBy }: OpenItem): Need {
  const kind = post.type === 'GRILL' ? 'grill' : post.type === 'QUESTION' ? 'question' : 'action_requested';
  const owed = { grill: 'evidence', question: 'an answer', action_requested: 'action' }[kind];
  const text = `${post.author} wants ${owed} from ${listed(owedBy, 'or') || 'a peer'}: ${excerpt(post.subject)}`;
  return { kind, subject: post.subject, text, since: post.at, remedy: { action: 'reply', post: post.id } };
}

export const mailReport = memoEach((mail: Mail): Report => {
  const { warnings } = claimsOf(mail);
  const entries = mail.posts.map(({ at, order, type, author, subject, body, id }) =>
    entry({
      at,
      order,
      kind: 'mail',
      label: type.toLowerCase(),
      agent: author,
      text: body === '' ? subject : `${subject}\n${body}`,
      key: id,
    }),
  );
  return {
    members: unique(mail.mailboxes.flatMap(({ handles }) => handles))
      .filter(isTeammate)
      .map((name) => bystander(name)),
    histories: [{ source: 'mail', entries }],
    needs: openItems(mail).map(need),
    warnings: [...mail.warnings, ...warnings],
  };
});
