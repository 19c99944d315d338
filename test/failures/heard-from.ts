/**
 * After a `session` or `pair` command in which an agent speaks, it is marked alive and handed its messages. Either
 * may fail by itself: the command says so, and the messages are handed over again.
 */
export function afterSpeaking([command, ...words]) {
  const speakers = ['session', 'pair'].includes(command)
    ? words.filter((word) => ['ada', 'bo', 'cy'].includes(word))
    : [];
  return [
    /\.console\/\.gitignore$/,
    /\/\.given(\/|$)/,
    ...speakers.map((name) => new RegExp(`/inbox/${name}\\.jsonl$`)),
  ];
}
