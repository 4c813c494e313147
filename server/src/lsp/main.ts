import { setFlagsFromString } from 'node:v8';
import { createConnection } from 'vscode-languageserver/node';
import { describeError } from './log';
import { serve } from './serve';

// Left alone, V8 lets the heap grow to four times what is in use before it collects, and we share the user's machine.
setFlagsFromString('--heap-growing-percent=40');

// The library picks its transport from the arguments, and has no default.
if (!process.argv.some((argument) => /^--(?:stdio|node-ipc|socket|pipe)\b/.test(argument))) {
  process.argv.push('--stdio');
}

const connection = createConnection();
process.on('unhandledRejection', (error) => connection.console.error(describeError(error)));
serve(connection);
connection.listen();
