// npm's "prepare" step, which is what builds an install from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// In a global install, which is what pre-commit does, npm runs this without having installed the build's own tools.
if (!existsSync('node_modules/esbuild')) {
  const settings = ['--global=false', '--location=project', '--prefix=.', '--include=dev', '--ignore-scripts'];
  const npm = [process.env.npm_execpath, 'ci', ...settings, '--prefer-offline', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, npm, { stdio: ['ignore', process.stderr, process.stderr] });
}
await import('../../esbuild.mjs');
