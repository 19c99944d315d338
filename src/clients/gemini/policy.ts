import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { namesIn, readText } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { itemsIn, textIn } from '../../platform/json-values.ts';
import { listIn } from '../user-settings.ts';
import { geminiHome, inExtension, settingsOf } from './home.ts';

// Our rules have the lowest priority that there is and come last, so that any rule of the user's outranks them.

export const PAIR_POLICY = `[[rule]]
toolName = "run_shell_command"
commandPrefix = "pair"
decision = "allow"
priority = 0
`;

/** `--policy` takes the place of the user's own policies, denials and all, so those are named again. */
export function policyPaths(folder: string): string[] {
  const chosen = listIn(settingsOf(folder), 'policyPaths');
  return [...(chosen.length > 0 ? chosen : [join(geminiHome(), 'policies')]), inExtension('pair.toml')];
}

/** Whatever its priority, a rule that `--policy` names outranks those of extensions, so theirs are repeated. */
function restrictionsOfExtensions(): object[] {
  const within = (folder: string): string[] => namesIn(folder, '.').map((name) => join(folder, name));
  return within(join(geminiHome(), 'extensions'))
    .flatMap((extension) => within(join(extension, 'policies')))
    .filter((path) => path.endsWith('.toml'))
    .flatMap((path) =>
      itemsIn(
        attempt(() => parse(readText('/', path) ?? '')),
        'rule',
      ),
    )
    .filter((rule) => textIn(rule, 'decision') !== 'allow')
    .map((rule) => ({ ...(rule as object), priority: 0 }));
}

const UNATTENDED_RULES = [
  {
    toolName: 'run_shell_command',
    // Without a pattern, Gemini would still ask about a command such as `rm -r`.
    argsPattern: '.',
    allowRedirection: true,
    allowCommandSubstitution: true,
    decision: 'allow',
  },
  { toolName: ['write_file', 'replace', 'activate_skill'], decision: 'allow' },
  { toolName: ['ask_user', 'enter_plan_mode', 'web_fetch', 'google_web_search'], decision: 'deny' },
];

export function unattendedPolicy(): string {
  const ours = UNATTENDED_RULES.map((rule) => ({ ...rule, priority: 0 }));
  return stringify({ rule: [...restrictionsOfExtensions(), ...ours] });
}
