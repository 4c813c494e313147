// Runs HashiCorp's parser in a thread of its own: it sets globals, and deep nesting can kill its runtime.
import { parentPort } from 'node:worker_threads';
import { parse } from '@cdktf/hcl2json';

/** Answers each text with the parser's complaint, which is empty when it has none. */
parentPort?.on('message', (text: string) => {
  parse('input', text).then(
    () => parentPort?.postMessage(''),
    (error: unknown) => parentPort?.postMessage(error instanceof Error ? error.message : String(error)),
  );
});
