import type { ReactElement } from 'react';
import { memo } from '../../../platform/memo.ts';
import { count, listed } from '../../../platform/words.ts';
import type { Mail } from '../../../protocols/mail/mail.ts';
import type { Post } from '../../../protocols/mail/post.ts';
import { risksIn } from '../../../protocols/mail/evidence.ts';
import { openItems } from '../../../protocols/mail/rules.ts';
import { checkHasMailbox } from '../../../protocols/mail/compose.ts';
import {
  cell,
  fact,
  isNarrow,
  List,
  Markdown,
  Pane,
  Panes,
  Rows,
  Scroll,
  Section,
  selectionIn,
  Text,
  confirm,
} from '../../components/index.ts';
import { selected, type Subject } from '../../subject.ts';
import { inGroup, useUi, type Feature, type Ui } from '../../ui.ts';
import { openPost } from './post-form.tsx';

async function sync(ui: Ui): Promise<string> {
  ui.tell('Exchanging mail…', 'muted');
  const { receivedText, syncMail } = await import('../../../actions/mail.ts');
  const synced = await syncMail(ui.root);
  return [...synced.done, receivedText(synced)].join(' ');
}

function confirmSync(ui: Ui): void {
  checkHasMailbox(ui.board.mail);
  const question =
    "Commit the entries that were written in this clone, push them, and fetch the others'? No other work is committed or pushed.";
  confirm(ui, 'Sync the mail', question, () => sync(ui));
}

/** Each thread in turn, with every reply under what it answers. */
const threadsOf = memo(({ posts }: Mail): { post: Post; depth: number }[] => {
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

const risksOf = memo(({ posts }: Mail) =>
  posts.flatMap((post) => risksIn(post).map((text) => ({ post, text }))),
);
const owedOf = memo((mail: Mail) => new Map(openItems(mail).map(({ post, owedBy }) => [post, owedBy])));

function PostDetail({ post }: { post: Post }): ReactElement {
  const owedBy = owedOf(useUi().board.mail).get(post) ?? [];
  const unrecorded = risksIn(post).filter((risk) => !post.body.includes(risk));
  const { parent } = post;
  const facts = [
    fact('subject', post.subject),
    fact('from', `${post.author}, ${post.stamp}`),
    fact('to', post.to.join(', ')),
    fact('re', !parent && post.re),
    fact('files', post.files.join(', ')),
    fact('where', post.isFetched && 'fetched, and not yet merged into this branch', 'muted'),
    fact('owed by', listed(owedBy, 'or'), 'warning'),
    fact('left out', unrecorded.join('\n'), 'danger'),
  ];
  return (
    <>
      <Rows rows={facts} />
      <Section>
        <Markdown text={post.body} />
      </Section>
      {parent && (
        <Section title={`It answers ${parent.author}'s ${parent.type}`}>
          <Markdown text={`${parent.subject}\n\n${parent.body}`} tone="muted" />
        </Section>
      )}
    </>
  );
}

function subjectOf({ post }: { post: Post }): Subject {
  return { post, agent: post.author, detail: { title: post.type, body: <PostDetail post={post} /> } };
}

function MailView(): ReactElement {
  const ui = useUi();
  const { mail } = ui.board;
  const owed = owedOf(mail);
  const risks = risksOf(mail);
  const selection = selectionIn(ui, 'threads', threadsOf(mail), ({ post }) => `${post.mailbox} ${post.id}`, {
    follows: true,
  });
  const shown = selection.item?.post;
  const threads = (
    <Pane title={<>Threads{owed.size > 0 && <Text tone="warning">{` · ${owed.size} open`}</Text>}</>}>
      <List
        selection={selection}
        subjectOf={subjectOf}
        whenEmpty={
          mail.mailboxes.length > 0 ? 'No entries yet.' : 'No mailbox. Set one up with popcorn comms init.'
        }
      >
        {({ post, depth }) => ({
          cells: [
            cell(owed.has(post) ? '○' : ' ', 'warning'),
            ui.size.columns >= 100 && cell(post.stamp.slice(11), 'muted'),
            cell(post.author),
            cell(
              `${depth > 0 ? '╰ '.padStart(Math.min(depth, 5) + 1) : ''}${post.type}`,
              owed.has(post) ? 'warning' : 'muted',
            ),
          ],
          text: post.subject,
        })}
      </List>
    </Pane>
  );
  const entry = shown && (
    <Pane title={shown.type} subject={{ post: shown }}>
      <Scroll key={shown.id}>
        <PostDetail post={shown} />
      </Scroll>
    </Pane>
  );
  const riskList = risks.length > 0 && (
    <Pane title={count(risks.length, 'risk')}>
      <List
        selection={selectionIn(ui, 'risks', risks, ({ post, text }) => post.id + text)}
        height={5}
        subjectOf={subjectOf}
      >
        {({ post, text }) => ({ cells: [cell('◆', 'danger'), cell(post.author)], text })}
      </List>
    </Pane>
  );
  const reading = isNarrow(ui.size)
    ? [{ panes: ['threads'] }, { panes: ['entry'], grow: 1, least: Math.floor(ui.size.rows / 3) }]
    : [{ panes: ['threads', 'entry'], grow: 1, least: 4 }];
  return <Panes panes={{ threads, entry, risks: riskList }} bands={[...reading, { panes: ['risks'] }]} />;
}

export const mail: Feature = {
  views: [
    {
      id: 'mail',
      name: 'Mail',
      key: '6',
      isUsed: (board) => board.mail.mailboxes.length > 0,
      Component: MailView,
    },
  ],
  commands: inGroup('Reaching agents', { writes: true, needs: 'project' }, [
    {
      id: 'post',
      keys: ['M'],
      does: 'Post to the mailbox under your own handle',
      hint: 'post',
      hintedIn: ['mail'],
      run: (ui) => openPost(ui),
    },
    {
      id: 'reply',
      keys: ['m'],
      does: 'Reply to the selected mailbox entry',
      hint: 'reply',
      isAbout: ({ post }) => post !== undefined,
      run: (ui, { post }) => openPost(ui, selected(post, 'an entry in Mail')),
    },
    {
      id: 'sync-mail',
      keys: ['C'],
      does: 'Commit the outboxes, and exchange entries with the remote',
      hint: 'sync',
      hintedIn: ['mail'],
      run: confirmSync,
    },
  ]),
};
