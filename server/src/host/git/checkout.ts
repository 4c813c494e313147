// What a checkout does to the bytes that git stores: filters, and the conversion of line ends.
import { gitAnswer, gitRecords } from './run';

const FILTER_ATTRIBUTES = ['filter', 'ident', 'working-tree-encoding'];

/** What the repository's attributes and settings say of one file. */
export interface Conversion {
  /** Only git can give the content, as for git-crypt and LFS. */
  readonly isFiltered: boolean;
  /** `auto` spares a file that is binary or stored with a CR. */
  readonly lineEnds: 'kept' | 'auto' | 'converted';
  readonly wantsCrlf: boolean;
}

/** By each name, which is relative to the repository. Rejects with GitError. */
export async function conversionsOf(repository: string, names: readonly string[]): Promise<Map<string, Conversion>> {
  const [records, autocrlf, coreEol] = await Promise.all([
    gitRecords(repository, ['check-attr', '-z', '--stdin', '--all'], names.map((name) => `${name}\0`).join('')),
    gitAnswer(repository, ['config', '--type=bool-or-str', 'core.autocrlf']).catch(() =>
      // Git before 2.30 lacks that type.
      gitAnswer(repository, ['config', 'core.autocrlf']),
    ),
    gitAnswer(repository, ['config', 'core.eol']),
  ]);
  const attributes = new Map(names.map((name) => [name, new Map<string, string>()]));
  for (let at = 0; at < records.length; at += 3) {
    const [name = '', attribute = '', value = ''] = records.slice(at, at + 3);
    attributes.get(name)?.set(attribute, value);
  }
  const isAutomatic = autocrlf === 'true' || autocrlf === 'input';
  const isCrlfUsual = isAutomatic
    ? autocrlf === 'true'
    : coreEol === 'crlf' || (coreEol !== 'lf' && process.platform === 'win32');
  return new Map([...attributes].map(([name, own]) => [name, conversionFor(own, isAutomatic, isCrlfUsual)]));
}

function conversionFor(attributes: Map<string, string>, isAutomatic: boolean, isCrlfUsual: boolean): Conversion {
  // `crlf` is the old name of `text`.
  const [text, eol] = [attributes.get('text') ?? attributes.get('crlf'), attributes.get('eol')];
  const common = {
    isFiltered: FILTER_ATTRIBUTES.some((name) => (attributes.get(name) ?? 'unset') !== 'unset'),
    wantsCrlf: eol ? eol === 'crlf' : isCrlfUsual && text !== 'input',
  };
  if (text === 'unset') return { ...common, lineEnds: 'kept' };
  if (text === 'auto') return { ...common, lineEnds: 'auto' };
  if (text ?? eol) return { ...common, lineEnds: 'converted' };
  return { ...common, lineEnds: isAutomatic ? 'auto' : 'kept' };
}

export function convertsLineEnds(stored: Buffer, { lineEnds }: Conversion): boolean {
  return lineEnds === 'converted' || (lineEnds === 'auto' && !stored.includes(0) && !stored.includes('\r'));
}
