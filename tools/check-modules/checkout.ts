import { execFileSync } from 'node:child_process';
import { strFromU8, unzipSync } from 'fflate';

const LARGEST_ARCHIVE = 256 * 1024 * 1024;

/** A git clone of a real module. Its tags are read from the repository, so the work tree is left alone. */
export class Checkout {
  private readonly tags: ReadonlySet<string>;

  constructor(private readonly folder: string) {
    this.tags = new Set(this.git('tag').toString().split('\n'));
  }

  /** The tag of a release, if the clone has it and it is the commit that the catalog records. */
  tagOf(release: string, commit: string): string | undefined {
    const tag = [`v${release}`, release].find((name) => this.tags.has(name));
    return tag && this.git('rev-parse', `refs/tags/${tag}^{commit}`).toString().startsWith(commit) ? tag : undefined;
  }

  /** The module's sources and templates at a tag, as [path below `folder`, text]. */
  filesAt(tag: string, folder: string): [string, string][] {
    const archive = unzipSync(this.git('archive', '--format=zip', '-0', `refs/tags/${tag}`), {
      filter: ({ name }) => /\.(tf|tpl)$/.test(name) && !/^(examples|tests?)\//.test(name),
    });
    return Object.entries(archive).map(([path, bytes]) => [`${folder}/${path}`, strFromU8(bytes)]);
  }

  private git(...args: string[]): Buffer {
    return execFileSync('git', ['-C', this.folder, ...args], { maxBuffer: LARGEST_ARCHIVE, stdio: 'pipe' });
  }
}
