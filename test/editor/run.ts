// npm run test:editor [-- SUITE...]: runs each suite in a fresh VS Code, on the contents of steadyplan.vsix.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { unzipSync } from 'fflate';
import { findEditor } from './find-editor';
import { SETTINGS, WORKSPACE } from './workspace';

const HERE = import.meta.dirname;
const SUITES: Record<string, { beside?: string; files: Record<string, string> }> = {
  alone: { files: WORKSPACE },
  'beside-hashicorp': { files: WORKSPACE, beside: 'hashicorp-stand-in' },
  'no-terraform': { files: { 'notes.txt': 'Nothing to check here.\n' } },
};

function writeAll(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

async function runSuite(name: string, editor: string, scratch: string) {
  const suite = SUITES[name];
  if (!suite) throw new Error(`There is no suite "${name}". Suites: ${Object.keys(SUITES).join(', ')}`);
  const [folder, profile, verdict] = ['workspace', 'profile', 'verdict'].map((part) => join(scratch, name, part));
  writeAll(folder, suite.files);
  writeAll(profile, { 'User/settings.json': JSON.stringify(SETTINGS) });
  if (suite.beside) cpSync(join(HERE, suite.beside), join(profile, 'extensions', suite.beside), { recursive: true });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) {
    execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'pipe' });
  }

  const tests = join(scratch, 'extension', `${name}.suite.js`);
  await build({
    entryPoints: [join(HERE, 'suites', `${name}.ts`)],
    outfile: tests,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    define: { VERDICT_FILE: JSON.stringify(verdict) },
  });
  await runTests({
    vscodeExecutablePath: editor,
    extensionDevelopmentPath: join(scratch, 'extension'),
    extensionTestsPath: tests,
    launchArgs: [folder, `--user-data-dir=${profile}`, `--extensions-dir=${join(profile, 'extensions')}`],
  });
  // The workbench also exits with 0 when the extension host dies.
  if (!existsSync(verdict)) throw new Error(`The suite "${name}" did not reach its end.`);
  console.log(`${name}: ${readFileSync(verdict, 'utf8')}`);
}

async function main(scratch: string) {
  const editor = await findEditor(scratch);
  const archive = unzipSync(readFileSync(join(HERE, '../../steadyplan.vsix')));
  writeAll(scratch, Object.fromEntries(Object.entries(archive).filter(([name]) => !name.endsWith('/'))));
  const wanted = process.argv.slice(2);
  for (const name of wanted.length > 0 ? wanted : Object.keys(SUITES)) await runSuite(name, editor, scratch);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'steadyplan-')));
main(scratch)
  .catch((error) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  })
  .finally(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
