export const EXIT = { clean: 0, found: 1, trouble: 2 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** A problem with the input comes first, as what was found may then be less than all. */
export function statusOf({ problems }: { readonly problems: readonly unknown[] }, isFound = false): ExitStatus {
  return problems.length > 0 ? EXIT.trouble : isFound ? EXIT.found : EXIT.clean;
}

/** All that a command knows of the process around it. */
export interface Terminal {
  readonly cwd: string;
  out(text: string): void;
  err(text: string): void;
  hasColour(stream: 'stdout' | 'stderr'): boolean;
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 };
export type Style = keyof typeof STYLES;
export type Paint = (style: Style, text: string) => string;

export function painterFor(terminal: Terminal, stream: 'stdout' | 'stderr'): Paint {
  return terminal.hasColour(stream) ? (style, text) => `\x1b[${STYLES[style]}m${text}\x1b[0m` : (_, text) => text;
}

export function wantsColour(env: NodeJS.ProcessEnv, isTerminal: boolean | undefined): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== '0' && env.FORCE_COLOR !== 'false';
  return isTerminal === true && env.TERM !== 'dumb';
}
