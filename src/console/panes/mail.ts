import type { Mail, Post } from '../../protocols/mail/mail.ts';
import { openItems, risksIn } from '../../protocols/mail/rules.ts';
import { memoEach } from '../../platform/memo.ts';
import { count, listed } from '../../platform/words.ts';
import { cell, danger, muted, paragraph, warning, type Line } from '../terminal/line.ts';
import type { Look } from '../look.ts';
import { listRows, textRows, type Pane } from '../pane.ts';
import { heading, labelled, widest } from '../phrases.ts';

/** Each thread in turn, with every reply under what it answers. */
const threadsOf = memoEach(({ posts }: Mail): { post: Post; depth: number }[] => {
  const rows = [];
  const pending = posts
    .filter(({ parent }) => parent === null)
    .map((post) => ({ post, depth: 0 }))
    .reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const depth = next.depth + 1;
    rows.push(next);
    pending.push(...next.post.replies.toSorted((a, b) => b.order - a.order).map((post) => ({ post, depth })));
  }
  return rows;
});

const allRisks = memoEach(({ posts }: Mail) =>
  posts.flatMap((post) => risksIn(post).map((text) => ({ post, text }))),
);

function owedOn(mail: Mail, post: Post): readonly string[] | undefined {
  return openItems(mail).find((item) => item.post === post)?.owedBy;
}

function postLines(mail: Mail, post: Post, width: number): Line[] {
  const unrecorded = risksIn(post).filter((risk) => !post.body.includes(risk));
  return [
    ...labelled('subject', post.subject, width),
    ...labelled('from', `${post.author}, ${post.stamp}`, width),
    ...labelled('to', post.to.join(', '), width),
    ...labelled('re', post.parent?.id ?? post.re, width),
    ...labelled('files', post.files.join(', '), width),
    ...labelled('owed by', listed(owedOn(mail, post) ?? [], 'or'), width, 'warning'),
    [],
    ...paragraph(post.body, width),
    ...(unrecorded.length > 0
      ? [...heading('Left out'), ...unrecorded.flatMap((risk) => paragraph(risk, width, 'danger'))]
      : []),
  ];
}

export function mailPanes({ board: { mail }, subjectIn }: Look): { threads: Pane; entry: Pane; risks: Pane } {
  const rows = threadsOf(mail);
  const risks = allRisks(mail);
  const open = openItems(mail).length;
  const authorWidth = widest(
    mail.mailboxes.flatMap(({ handles }) => handles),
    10,
  );
  const subject = (post: Post): ReturnType<Look['subjectIn']> => ({
    post,
    agent: post.author,
    detail: { title: post.type, lines: (width) => postLines(mail, post, width) },
  });
  const threads: Pane = {
    id: 'threads',
    title: ['Threads', open > 0 && warning(` · ${open} open`)],
    rows: (width) =>
      listRows(rows, {
        id: ({ post }) => `${post.mailbox} ${post.id}`,
        line: ({ post, depth }) => [
          owedOn(mail, post) ? warning('○ ') : '  ',
          width >= 50 && cell(post.stamp.slice(11), 5, 'muted'),
          cell(post.author, authorWidth),
          muted(depth > 0 ? `${' '.repeat(Math.min(depth, 5) - 1)}╰ ` : ''),
          { text: `${post.type} `, tone: owedOn(mail, post) ? 'warning' : 'muted' },
          post.subject,
        ],
        subject: ({ post }) => subject(post),
      }),
    whenEmpty:
      mail.mailboxes.length > 0 ? 'No entries yet.' : 'No mailbox. Set one up with popcorn comms init.',
    follows: true,
  };
  const { post } = subjectIn(threads);
  return {
    threads,
    entry: {
      id: `entry ${post?.id ?? ''}`,
      title: [post?.type ?? 'Entry'],
      rows: (width) => textRows(post ? postLines(mail, post, width) : []),
      whenEmpty: '',
      subject: { post },
    },
    risks: {
      id: 'risks',
      title: [risks.length > 0 ? count(risks.length, 'risk') : 'Risks'],
      rows: () =>
        listRows(risks, {
          id: ({ post: from, text }) => from.id + text,
          line: ({ post: from, text }) => [danger('◆ '), cell(from.author, authorWidth), text],
          subject: (risk) => subject(risk.post),
        }),
      whenEmpty: 'None recorded.',
      wants: Math.min(risks.length, 5),
    },
  };
}
