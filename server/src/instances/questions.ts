// Questions whose answers are worked out from the text. An edit that leaves an answer as it was stops there.
import { printOfFile } from '../expressions/functions/file-paths';
import type { Ask } from '../memo/footprint';
import { Dependencies, type Awaited } from '../project/dependencies';
import { blockAt, nodeAt } from '../project/module-tree';
import type { Address } from '../terraform/address';
import { fingerprintOf, fingerprintOfShape } from '../values/fingerprint';
import { partAt } from '../values/parts';
import { shorten, termOf } from '../values/term';
import type { Evaluation } from './evaluation';
import { surroundingValue } from './surroundings';

/** Whether an instance of a `for_each` is there, with all of its element or only the shape of that. */
export function askElement(instance: Address, extent: 'whole' | 'shape'): Ask<Evaluation> {
  return (evaluation) => {
    const element = evaluation.repetitionAt(instance)?.element;
    return (
      element && (extent === 'whole' ? fingerprintOf : fingerprintOfShape)(element.presence, element.key, element.value)
    );
  };
}

export function askMemberOfElement(instance: Address, name: string): Ask<Evaluation> {
  return (evaluation) => {
    const member = partAt(evaluation.repetitionAt(instance)?.element?.value, [name]);
    return member && fingerprintOf(member);
  };
}

/** Which instances a resource or call has. */
export function askKeys(block: Address): Ask<Evaluation> {
  return (evaluation) => {
    const source = evaluation.expansionAt(block)?.source;
    return source && fingerprintOfShape(source);
  };
}

export function askFile(path: string): Ask<Evaluation> {
  return ({ files }) => printOfFile(files, path);
}

export function askMatchingFiles(start: string, end: string): Ask<Evaluation> {
  return ({ files }) => JSON.stringify(files.matching(start, end));
}

/** `path.NAME` or `terraform.NAME` in one module. */
export function askSurroundings(module: Address, kind: 'path' | 'terraform', name: string): Ask<Evaluation> {
  return (evaluation) => {
    const node = nodeAt(evaluation.project.tree, module);
    const value = node && surroundingValue(evaluation, node, kind, name);
    return value ? termOf(value) : 'absent';
  };
}

/** What a data source or a module call waits for. */
export function askAwaited(block: Address): Ask<Evaluation> {
  return ({ project: { tree } }) => {
    const [found, dependencies] = [blockAt(tree, block), Dependencies.of(tree)];
    if (!found) return undefined;
    const { module, declaration } = found;
    const awaited =
      declaration.mode === 'module'
        ? dependencies.awaitedByCall(module, declaration)
        : dependencies.awaitedBy(module, declaration);
    const describe = ({ target, kind, through }: Awaited): string =>
      [
        target,
        kind,
        nodeAt(tree, target) !== undefined,
        through.declaration.key,
        through.declaration.file.owner,
      ].join();
    return shorten(awaited.map(describe).join());
  };
}

export function askCreatesFirst(block: Address): Ask<Evaluation> {
  return ({ project: { tree } }) => {
    const { module, declaration } = blockAt(tree, block) ?? {};
    if (!module || !declaration || declaration.mode === 'module') return undefined;
    return Dependencies.of(tree).createsFirstBecauseOf(module, declaration)?.address.text ?? '';
  };
}
