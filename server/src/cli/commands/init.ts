import { existsSync, writeFileSync } from 'node:fs';
import { paths, SETTINGS_FILE, settingsFileFor, settingsText } from '../../analysis';
import { codeOf, describeSystemError } from '../../host/system-errors';
import { printable } from '../../text/printable';
import { counted } from '../../text/words';
import { parseArguments, UsageError } from '../arguments';
import { Selection } from '../selection';
import { EXIT, type ExitStatus, type Terminal } from '../terminal';

export function init(args: readonly string[], terminal: Terminal): ExitStatus {
  const { options, operands } = parseArguments(args, { 'dry-run': 'switch' } as const);
  if (operands.length > 1) throw new UsageError('init takes one PATH.');
  const { analysis, roots, sources, targets } = new Selection({ operands, cwd: terminal.cwd });
  const [folder] = targets.folders;
  if (folder === undefined) throw new UsageError(`init needs a folder that can be read: ${operands[0]}`);
  const found = roots.map((root) => ({ root, environments: analysis.environmentsOf(root) }));
  const text = settingsText(folder, found);
  if (options['dry-run']) {
    terminal.out(text);
    return EXIT.clean;
  }
  const path = paths.child(folder, SETTINGS_FILE);
  const refuse = (cause: string): ExitStatus => {
    terminal.err(`steadyplan: ${printable(`${sources.relative(path)} was not written: ${cause}.`)}\n`);
    return EXIT.trouble;
  };
  // Only the nearest file counts, so a new one would switch off all that the one above says.
  const above = settingsFileFor(folder, (each) => each !== path && existsSync(each));
  if (above !== undefined)
    return refuse(`it would hide ${sources.relative(above)}; add --dry-run to see what to put there`);
  try {
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    return refuse(
      codeOf(error) === 'EEXIST'
        ? 'it exists already; add --dry-run to see what it would hold'
        : describeSystemError(error),
    );
  }
  const count = found.flatMap(({ environments }) => environments).length;
  terminal.out(
    `Wrote ${printable(sources.relative(path))}, with ${counted(count, 'environment')} in ${counted(roots.length, 'root module')}.\n`,
  );
  return EXIT.clean;
}
