import { Batcher } from '../../../tools/lab/batcher';
import { startToolchain, type ToolchainChoice } from '../../../tools/lab/toolchain';
import type { Needs } from '../support/proof';
import { Site } from '../support/site';

/** Terraform's graph costs more than its size, and these histories are many modules each. */
const AT_ONCE = 30;

/** Runs the work for each item on real Terraform, in rounds whose items share its commands. */
export async function inLab<Item, Result>(
  choice: ToolchainChoice,
  items: readonly Item[],
  work: (newSite: (needs?: Needs) => Site, item: Item) => Promise<Result>,
  onProgress?: (results: readonly Result[]) => void,
): Promise<Result[]> {
  const toolchain = await startToolchain(choice);
  const batcher = new Batcher(toolchain);
  const newSite = (needs?: Needs) => new Site(batcher.newDeployment(needs), toolchain.standin);
  const results: Result[] = [];
  try {
    while (results.length < items.length) {
      const round = items.slice(results.length, results.length + AT_ONCE);
      results.push(...(await Promise.all(round.map((item) => work(newSite, item)))));
      onProgress?.(results);
    }
    return results;
  } finally {
    await toolchain.stop();
  }
}
