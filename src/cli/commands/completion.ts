import { Argument, type Command } from 'commander';
import { withExample } from '../options.ts';
import { print } from '../output.ts';

/** What may follow each run of command words, such as `agent` or `agent reserve`. */
function wordsAfter(command: Command, path: readonly string[]): [string, string][] {
  const words = [
    ...command.commands.map((each) => each.name()),
    ...command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices),
    ...command.options.flatMap(({ long }) => long ?? []),
    '--help',
  ];
  return [
    [path.join(' '), words.join(' ')],
    ...command.commands.flatMap((each) => wordsAfter(each, [...path, each.name()])),
  ];
}

function bashScript(table: readonly [string, string][]): string {
  return `_popcorn_words() {
  case "$1" in
${table.map(([path, words]) => `    '${path}') echo '${words}' ;;`).join('\n')}
  esac
}
_popcorn() {
  local at='' word index
  for (( index = 1; index < COMP_CWORD; index++ )); do
    word="\${at:+$at }\${COMP_WORDS[index]}"
    [ -n "$(_popcorn_words "$word")" ] && at=$word
  done
  local typed=\${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  for word in $(_popcorn_words "$at"); do
    case $word in --*) [ "\${typed:0:1}" = - ] || continue ;; esac
    case $word in "$typed"*) COMPREPLY+=("$word") ;; esac
  done
}
complete -o default -F _popcorn popcorn`;
}

function fishScript(table: readonly [string, string][]): string {
  return `function __popcorn_words
  switch "$argv"
${table.map(([path, words]) => `    case '${path}'\n      string split ' ' -- '${words}'`).join('\n')}
  end
end
function __popcorn
  set -l at
  for word in (commandline -opc)[2..-1]
    if count (__popcorn_words $at $word) >/dev/null
      set -a at $word
    end
  end
  __popcorn_words $at
end
complete -c popcorn -a '(__popcorn)'`;
}

const SCRIPTS = {
  bash: bashScript,
  zsh: (table: readonly [string, string][]) =>
    `autoload -U +X compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n${bashScript(table)}`,
  fish: fishScript,
};

export function define(command: Command): void {
  withExample(command, 'source <(popcorn completion bash)', 'popcorn completion fish | source')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) =>
      print(SCRIPTS[shell](wordsAfter(command.parent ?? command, []))),
    );
}
