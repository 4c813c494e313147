import { createConnection } from 'vscode-languageserver/node';
import { stackTraceOf } from '../text/printable';
import { collectorForPauses, collectSoonerOnceLarge, compileAtOnce } from './engine';
import { serve } from './serve';

// The library picks its transport from the arguments, and has no default.
if (!process.argv.some((argument) => /^--(?:stdio|node-ipc|socket|pipe)\b/.test(argument))) {
  process.argv.push('--stdio');
}

collectSoonerOnceLarge();
compileAtOnce();
const connection = serve((options) => createConnection(options), collectorForPauses());
process.on('unhandledRejection', (error) => connection.console.error(stackTraceOf(error)));
connection.listen();
