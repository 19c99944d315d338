import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A layer imports only from the layers after it. See docs/architecture.md.
const LAYERS = [
  'cli',
  'console',
  'demo',
  'recording',
  'doctor',
  'hooks',
  'actions',
  'briefs',
  'board',
  'clients',
  'protocols',
  'files',
  'platform',
];

const importRules = LAYERS.map((layer, depth) => ({
  files: [`src/${layer}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          ...LAYERS.slice(0, depth).map((above) => ({
            regex: `^(\\.\\./)+${above}/`,
            message: `${layer}/ sits below ${above}/.`,
          })),
          ...(layer === 'console'
            ? []
            : [{ regex: '^(react|ink)($|[-/])', message: 'Only console/ draws.' }]),
        ],
      },
    ],
  },
}));

const STARTING_GIT = {
  selector:
    ":matches(CallExpression[arguments.0.value='git'], Property[key.name=/^(file|command|program)$/][value.value='git'])",
  message: 'Only platform/git.ts starts git, so that its safety settings hold everywhere.',
};

// A protocol may build on another, but never both ways.
const protocolZones = [
  ['pairing', 'messages'],
  ['holds', 'mail'],
].map(([lower, upper]) => ({ target: `src/protocols/${lower}`, from: `src/protocols/${upper}` }));

// Only a client's own folder knows its payloads. command-hooks.ts holds what several have in common.
const CLIENT_EVENTS =
  'Session(Start|End)|Subagent(Start|Stop)|UserPromptSubmit|(Pre|Post)(ToolUse\\w*|Compact)|PermissionRequest|Stop(Failure)?|TeammateIdle|TaskCompleted|(Before|After)(Tool|Agent)';
const CLIENT_FIELDS =
  'hook_event_name|hookSpecificOutput|tool_(name|input|response|use_id)|stop_hook_active|transcript_path';
const clientRule = {
  files: ['src/**/*.{ts,tsx}'],
  ignores: [
    'src/clients/*/**',
    'src/clients/{adapters,command-hooks,executor}.ts',
    'src/demo/**',
    'src/platform/git.ts',
  ],
  rules: {
    'no-restricted-syntax': [
      'error',
      ...[
        `Literal[value=/^(${CLIENT_EVENTS}|${CLIENT_FIELDS})$/]`,
        `Identifier[name=/^(${CLIENT_FIELDS})$/]`,
        'Literal[value=/^\\..*\\b(claude|codex|opencode|copilot|gemini)\\x2f.*\\.ts$/]',
        'BinaryExpression[left.name="client"] > Literal[value=/^(claude|codex|opencode|copilot|gemini)$/]',
      ].map((selector) => ({ selector, message: "This is one client's own. Ask its adapter." })),
      STARTING_GIT,
    ],
  },
};

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { 'no-control-regex': 'off', eqeqeq: 'error', curly: ['error', 'multi-line'] },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { 'import-x': importX },
    settings: { 'import-x/extensions': ['.ts', '.tsx'], 'import-x/resolver-next': [createNodeResolver()] },
    rules: {
      'import-x/no-restricted-paths': ['error', { zones: protocolZones }],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['src/**'],
    ignores: ['src/platform/git.ts'],
    rules: { 'no-restricted-syntax': ['error', STARTING_GIT] },
  },
  { files: ['src/console/**'], extends: [reactHooks.configs.flat.recommended] },
  { files: ['{test,bench,scripts}/**/*.{ts,tsx}'], extends: [tseslint.configs.recommended] },
  importRules,
  clientRule,
);
