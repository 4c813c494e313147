import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** Each of these may import those before it. */
const CORE = [
  'text',
  'memo',
  'files',
  'syntax',
  'terraform',
  'providers',
  'values',
  'recorded',
  'expressions',
  'project',
  'terragrunt',
  'instances',
  'plan',
  'pools',
];
/** What each folder of server/src may import besides itself. docs/architecture.md gives the reasons. */
const LAYERS = {
  ...Object.fromEntries(CORE.map((layer, at) => [layer, CORE.slice(0, at)])),
  rewrite: ['text', 'syntax'],
  rules: [...CORE, 'rewrite'],
  analysis: [...CORE, 'rewrite', 'rules'],
  host: ['text', 'files', 'syntax', 'terraform'],
  lsp: ['text', 'analysis', 'host'],
  cli: ['text', 'analysis', 'host', 'lsp'],
  action: ['text', 'analysis', 'host', 'cli'],
};
const MAY_DO_IO = ['host', 'lsp', 'cli', 'action'];

function forbiddenImports(layer) {
  const others = Object.keys(LAYERS).filter((other) => other !== layer && !LAYERS[layer].includes(other));
  return [
    { regex: `^(\\.\\./)+(${others.join('|')})(/|$)`, message: `${layer}/ may not import that folder.` },
    { regex: '^vscode$', message: 'Only client/ knows VS Code.' },
    ...(layer === 'lsp' ? [] : [{ regex: '^vscode-languageserver', message: 'Only lsp/ knows the protocol.' }]),
    ...(MAY_DO_IO.includes(layer) ? [] : [{ regex: '^node:', message: 'The analysis reads through a FileSource.' }]),
  ];
}

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } } },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['{client,server}/src/**/*.ts', 'tools/**/*.ts'],
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  Object.keys(LAYERS).map((layer) => ({
    files: [`server/src/${layer}/**/*.ts`],
    rules: { 'no-restricted-imports': ['error', { patterns: forbiddenImports(layer) }] },
  })),
);
