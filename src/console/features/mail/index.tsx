import type { ReactElement } from 'react';
import { memoEach } from '../../../platform/memo.ts';
import { count, listed } from '../../../platform/words.ts';
import type { Mail } from '../../../protocols/mail/mail.ts';
import type { Post } from '../../../protocols/mail/post.ts';
import { risksIn } from '../../../protocols/mail/evidence.ts';
import { openItems } from '../../../protocols/mail/rules.ts';
import { selectionIn } from '../../components/cursor.ts';
import { List } from '../../components/List.tsx';
import { Markdown } from '../../components/Markdown.tsx';
import { isNarrow, Pane } from '../../components/Pane.tsx';
import { Panes } from '../../components/Panes.tsx';
import { cell, Fact, Row, Section } from '../../components/Row.tsx';
import { Scroll } from '../../components/Scroll.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { widest } from '../../phrases.ts';
import { selected, type Subject } from '../../subject.ts';
import { inGroup, useUi, type Feature } from '../../ui.ts';
import { openPost } from './post-form.tsx';
import { confirmSync } from './sync.tsx';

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

const risksOf = memoEach(({ posts }: Mail) =>
  posts.flatMap((post) => risksIn(post).map((text) => ({ post, text }))),
);
const owedOf = memoEach((mail: Mail) => new Map(openItems(mail).map(({ post, owedBy }) => [post, owedBy])));

function PostDetail({ post }: { readonly post: Post }): ReactElement {
  const owedBy = owedOf(useUi().board.mail).get(post) ?? [];
  const unrecorded = risksIn(post).filter((risk) => !post.body.includes(risk));
  return (
    <>
      <Fact label="subject" width={7}>
        {post.subject}
      </Fact>
      <Fact label="from" width={7}>{`${post.author}, ${post.stamp}`}</Fact>
      <Fact label="to" width={7}>
        {post.to.join(', ')}
      </Fact>
      <Fact label="re" width={7}>
        {post.parent?.id ?? post.re}
      </Fact>
      <Fact label="files" width={7}>
        {post.files.join(', ')}
      </Fact>
      <Fact label="where" width={7} tone="muted">
        {post.isFetched && 'fetched, and not yet merged into this branch'}
      </Fact>
      <Fact label="owed by" width={7} tone="warning">
        {listed(owedBy, 'or')}
      </Fact>
      <Text> </Text>
      <Markdown text={post.body} />
      {unrecorded.length > 0 && (
        <Section title="Left out">
          <Paragraph tone="danger">{unrecorded.join('\n')}</Paragraph>
        </Section>
      )}
    </>
  );
}

function subjectOf({ post }: { readonly post: Post }): Subject {
  return { post, agent: post.author, detail: { title: post.type, body: <PostDetail post={post} /> } };
}

function MailView(): ReactElement {
  const ui = useUi();
  const { mail } = ui.board;
  const owed = owedOf(mail);
  const risks = risksOf(mail);
  const authorWidth = widest(
    mail.mailboxes.flatMap(({ handles }) => handles),
    10,
  );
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
        {({ post, depth }) => (
          <Row
            cells={[
              cell(owed.has(post) ? '○' : '', 1, 'warning'),
              ui.size.columns >= 100 && cell(post.stamp.slice(11), 5, 'muted'),
              cell(post.author, authorWidth),
              depth > 0 && cell(`${' '.repeat(Math.min(depth, 5) - 1)}╰`, undefined, 'muted'),
              cell(post.type, undefined, owed.has(post) ? 'warning' : 'muted'),
            ]}
            text={post.subject}
            isWhole={selection.items.length * 3 < ui.size.rows}
          />
        )}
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
        {({ post, text }) => (
          <Row
            cells={[cell('◆', 1, 'danger'), cell(post.author, authorWidth)]}
            text={text}
            isWhole={risks.length <= 3}
          />
        )}
      </List>
    </Pane>
  );
  const reading = (isNarrow(ui.size) ? [['threads'], ['entry']] : [['threads', 'entry']]).map((panes) => ({
    panes,
    grow: 1,
    least: 4,
  }));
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
      isApt: ({ state }) => state.view === 'mail',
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
      isApt: ({ state }) => state.view === 'mail',
      run: confirmSync,
    },
  ]),
};
