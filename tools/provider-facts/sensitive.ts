// The attributes that a provider's schema marks sensitive. Reading them plans nothing, so it takes seconds.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sensitiveFile, type ProviderName } from '../../server/src/providers/data-files';
import type { ProviderProgram } from '../lab/programs';
import { DATA_FOLDER, objectText } from './data-files';
import { startRefusingEndpoint } from './isolation';
import { ProviderClient } from './provider-client';
import type { Block } from './schema';

export async function writeSensitive(provider: ProviderName, program: ProviderProgram): Promise<void> {
  writeFileSync(join(DATA_FOLDER, sensitiveFile(provider)), await sensitiveText(program));
}

export async function differencesInSensitive(provider: ProviderName, program: ProviderProgram): Promise<string[]> {
  const file = join(DATA_FOLDER, sensitiveFile(provider));
  const agrees = existsSync(file) && readFileSync(file, 'utf8') === (await sensitiveText(program));
  return agrees ? [] : [`data/${sensitiveFile(provider)} does not list what release ${program.version} marks.`];
}

/** A write-only argument counts too: Terraform shows it no more than a sensitive one. */
function sensitivePathsIn({ attributes, blocks }: Block): string[] {
  const own = attributes.filter(({ sensitive, writeOnly }) => sensitive || writeOnly).map(({ path }) => path);
  return [...own, ...blocks.flatMap(sensitivePathsIn)].sort();
}

async function sensitiveText(program: ProviderProgram): Promise<string> {
  const client = new ProviderClient(program, await startRefusingEndpoint());
  try {
    const sections: [string, string][] = [];
    for (const mode of ['managed', 'data'] as const) {
      const lines: [string, string][] = [];
      for await (const [type, schema] of client.schemasOf(mode)) {
        const paths = sensitivePathsIn(schema);
        if (paths.length > 0) lines.push([type, JSON.stringify(paths)]);
      }
      sections.push([mode, lines.length > 0 ? objectText(lines, ' ') : '{}']);
    }
    return `${objectText(sections)}\n`;
  } finally {
    await client.stop();
  }
}
