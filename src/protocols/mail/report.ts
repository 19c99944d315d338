import { unique } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { isTeammate, LEAD, sameAgent } from '../names.ts';
import { bystander, entry, type Entry, type Need, type Report } from '../report.ts';
import type { Mail } from './mail.ts';
import type { Post } from './post.ts';
import { claimsOf } from './claims.ts';
import { openItems, type OpenItem } from './rules.ts';

const WANTS = { grill: 'evidence', question: 'an answer', action_requested: 'action' };

function need({ post, owedBy }: OpenItem): Need {
  const kind = post.type === 'GRILL' ? 'grill' : post.type === 'QUESTION' ? 'question' : 'action_requested';
  const isForLead =
    owedBy.some((name) => sameAgent(name, LEAD)) && (post.to.length > 0 || post.parent !== null);
  const debtors = isForLead ? 'you' : listed(owedBy, 'or') || 'a peer';
  const acknowledged = post.replies.some(({ type }) => type === 'ACK') ? ', and has only an ACK' : '';
  return {
    kind,
    // Nobody else will answer it, so it is as urgent as a review.
    rankAs: isForLead ? 'gate_review' : undefined,
    subject: post.subject,
    text: `${post.author} wants ${WANTS[kind]} from ${debtors}${acknowledged}: ${excerpt(post.subject)}`,
    since: post.at,
    remedy: { action: 'reply', post: post.id },
  };
}

function timelineEntry({ at, order, type, author, subject, body, id }: Post): Entry {
  const text = body === '' ? subject : `${subject}\n${body}`;
  return entry({ at, order, kind: 'mail', label: type.toLowerCase(), agent: author, text, key: id });
}

export const mailReport = memo((mail: Mail): Report => {
  const { warnings } = claimsOf(mail);
  return {
    members: unique(mail.mailboxes.flatMap(({ handles }) => handles))
      .filter(isTeammate)
      .map((name) => bystander(name)),
    histories: [{ source: 'mail', entries: mail.posts.map(timelineEntry) }],
    needs: openItems(mail).map(need),
    warnings: [...mail.warnings, ...warnings],
  };
});
