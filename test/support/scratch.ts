import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { toAnalysisPath } from '../../server/src/host/disk';

export type Files = Record<string, string | Buffer>;

/** A real folder, with git at hand, that goes when the test ends. */
export class Scratch {
  constructor(readonly folder = temporaryFolder()) {}

  path(name = '.') {
    return toAnalysisPath(join(this.folder, name));
  }

  within(name: string) {
    return new Scratch(this.path(name));
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  link(name: string, target: string) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    symlinkSync(target, this.path(name));
    return this;
  }

  remove(name: string) {
    rmSync(this.path(name), { recursive: true });
    return this;
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  /** Untouched by the developer's own git settings, and by those of a hook that runs the tests. */
  git(...args: string[]) {
    const settings = ['user.name=Test', 'user.email=test@example.com', 'protocol.file.allow=always'];
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.folder,
      env: { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  /** Makes it a repository whose branch `main` has one commit, of these files. */
  startRepository(files: Files) {
    this.git('init', '--initial-branch=main');
    this.commit(files);
    return this;
  }

  /** Commits everything, and gives the commit's id. */
  commit(files: Files = {}) {
    this.write(files).git('add', '--all');
    this.git('commit', '--allow-empty', '--message', 'Edit');
    return this.git('rev-parse', 'HEAD');
  }
}

export function scratch(files: Files = {}) {
  return new Scratch().write(files);
}

export function repository(files: Files) {
  return scratch().startRepository(files);
}

function temporaryFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'steadyplan-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
