import { packageVersion } from '../host/data';
import { printable, stackTraceOf } from '../text/printable';
import { suggestion } from '../text/spelling';
import { parseArguments, UsageError } from './arguments';
import { check } from './commands/check';
import { diff } from './commands/diff';
import { explain } from './commands/explain';
import { fetch } from './commands/fetch';
import { init } from './commands/init';
import { list } from './commands/list';
import { why } from './commands/why';
import { HELP, OVERVIEW } from './help';
import { EXIT, type ExitStatus, type Terminal } from './terminal';

type Command = (args: readonly string[], terminal: Terminal) => ExitStatus | Promise<ExitStatus>;
type CommandName = keyof typeof HELP;

const COMMANDS: Readonly<Record<CommandName, Command>> = { check, diff, list, why, explain, fetch, init, lsp };

/** Runs one command line. It never rejects. */
export async function run(args: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  const [first = '', ...rest] = args;
  try {
    if (isCommand(first) && !asksForHelp(rest)) return await COMMANDS[first](rest, terminal);
    if (args.length === 0) {
      terminal.err(OVERVIEW);
      return EXIT.trouble;
    }
    terminal.out(informationFor(first, rest));
    return EXIT.clean;
  } catch (error) {
    if (error instanceof UsageError) {
      const help = `steadyplan ${isCommand(first) ? `${first} ` : ''}--help`;
      terminal.err(`steadyplan: ${printable(error.message)}\nRun "${help}" for usage.\n`);
    } else {
      terminal.err(`steadyplan: this is a bug in Steadyplan; please report it.\n${stackTraceOf(error)}\n`);
    }
    return EXIT.trouble;
  }
}

function isCommand(word: string): word is CommandName {
  return Object.hasOwn(COMMANDS, word);
}

function asksForHelp(args: readonly string[]): boolean {
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return options.includes('--help') || options.includes('-h');
}

function informationFor(first: string, [second = '']: readonly string[]): string {
  if (isCommand(first)) return HELP[first];
  if (first === 'help' || asksForHelp([first])) return isCommand(second) ? HELP[second] : OVERVIEW;
  if (['--version', '-v', 'version'].includes(first)) return `${packageVersion()}\n`;
  const names = Object.keys(COMMANDS);
  const hint = suggestion(first, names) || ` The commands are ${names.join(', ')}.`;
  throw new UsageError(`${JSON.stringify(first)} is not a command.${hint}`);
}

async function lsp(args: readonly string[]): Promise<ExitStatus> {
  // Clients built on vscode-languageclient add --clientProcessId, which the protocol library reads for itself.
  const { operands } = parseArguments(args, { stdio: 'switch', clientProcessId: 'value' });
  if (operands.length > 0) throw new UsageError('lsp takes no paths: the editor names the workspace.');
  await import('../lsp/main');
  return EXIT.clean;
}
