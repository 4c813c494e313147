import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { findProgram } from '../../tools/lab/programs';

/**
 * The program for test-electron to run. STEADYPLAN_EDITOR is `code-server` or `desktop`; without it, code-server is
 * used where it is installed, and desktop VS Code is downloaded elsewhere.
 */
export async function findEditor(scratch: string): Promise<string> {
  const wanted = process.env.STEADYPLAN_EDITOR || (isCodeServerInstalled() ? 'code-server' : 'desktop');
  if (wanted === 'code-server') return codeServerAsDesktop(scratch);
  if (wanted !== 'desktop') throw new Error(`STEADYPLAN_EDITOR is "code-server" or "desktop", not "${wanted}".`);
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error('Desktop VS Code needs a display. Use xvfb-run, or run: tools/install-programs.sh code-server');
  }
  return downloadAndUnzipVSCode().catch((cause) => {
    throw new Error(`VS Code could not be downloaded (${cause}). Run: tools/install-programs.sh code-server`);
  });
}

function isCodeServerInstalled() {
  try {
    return existsSync(findProgram('code-server').path);
  } catch {
    return false;
  }
}

/** Builds an executable that takes the arguments of desktop VS Code. */
function codeServerAsDesktop(scratch: string) {
  const { path, version } = findProgram('code-server');
  const programs = { prefix: join(path, '../..'), chromium: findChromium() };
  console.log(`Testing in code-server ${version} and ${programs.chromium}`);
  const { outputFiles } = buildSync({
    entryPoints: [join(import.meta.dirname, 'code-server.ts')],
    bundle: true,
    platform: 'node',
    write: false,
    alias: { 'playwright-core': require.resolve('playwright-core') },
    external: [require.resolve('playwright-core')],
    define: { PROGRAMS: JSON.stringify(programs) },
    banner: { js: '#!/usr/bin/env node' },
  });
  const executable = join(scratch, 'code.cjs');
  writeFileSync(executable, outputFiles[0]!.text, { mode: 0o755 });
  return executable;
}

function findChromium() {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));
  const found = (process.env.CHROMIUM ? [process.env.CHROMIUM] : onPath).find((path) => existsSync(path));
  if (!found) throw new Error('Chromium was not found. Set CHROMIUM to its path, or run: apt-get install chromium');
  return found;
}
