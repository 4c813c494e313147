// What a unit generates and its evaluation does not hold: text with unknown parts, and files that may or may not be there.
import { basename } from '../files/paths';
import type { LeftOut } from '../project/left-out';
import type { Attribute, Block, SourceFile } from '../syntax/tree';
import { spanText, withoutLayout } from '../syntax/walk';
import { keyOfBlock } from '../terraform/declarations';
import { isConfigurationFile, isVarFile } from '../terraform/file-kinds';
import { referencesIn } from '../terraform/reference';
import { cached } from '../text/caching';
import { outcomes } from '../values/choice';
import { gapsIn, hasGap } from '../values/gaps';
import { termOf } from '../values/term';
import type { Config } from './config';
import { generateBlocksOf, parseGenerated, type GenerateBlock } from './generate-blocks';
import { canBeFollowed, hasSeparateLocals, joinsModule } from './generated';

type Part = Omit<LeftOut, 'why' | 'at'>;

/** Nothing refers to these, and they make nothing. */
const IDLE_BLOCKS = ['terraform', 'output', 'check'];

/** `present` are the names of the files that are there already. */
export function generatedRest(unit: Config, present: readonly string[]): LeftOut[] {
  return generateBlocksOf(unit, present).flatMap((block) =>
    partsOf(unit, block).map((part) => ({ ...part, why: 'generated', at: block.at })),
  );
}

function partsOf(unit: Config, { name, contents, doubts }: GenerateBlock): Part[] {
  const conditions = doubts.map(termOf);
  if (!isConfigurationFile(name) && !isVarFile(name) && !hasGap(name))
    return [{ fileName: basename(name), term: [...conditions, termOf(contents)].join() }];
  if (isVarFile(name) && doubts.length === 0) return [];
  const isRead = joinsModule(name) && doubts.length === 0 && contents.kind !== 'choice';
  return outcomes(contents).flatMap(({ guard, value }) => {
    const file = parseGenerated(unit, name, value);
    const when = [...conditions, ...guard.map(({ test, holds }) => `${test.question.term} ${holds}`)];
    const parts = [...declaredIn(file, (node) => !isRead || !canBeFollowed(file, node)), ...strayGapsIn(file)];
    return parts.map((part) => ({ ...part, term: [...when, part.term].join() }));
  });
}

function declaredIn(file: SourceFile, isWanted: (node: Block | Attribute) => boolean): Part[] {
  const part = (node: Block | Attribute, key: string | undefined): Part | [] =>
    isWanted(node) ? { key, uses: referencesIn(node).map((each) => each.key), term: spelling(file, node) } : [];
  return [
    ...file.body.attributes.flatMap((node) => part(node, `var.${node.name.text}`)),
    ...file.body.blocks.flatMap((block) => {
      if (hasSeparateLocals(file, block))
        return block.body.attributes.flatMap((node) => part(node, `local.${node.name.text}`));
      return IDLE_BLOCKS.includes(block.type.text) ? [] : part(block, keyOf(block));
    }),
  ];
}

function keyOf(block: Block): string | undefined {
  const key = keyOfBlock(block);
  return key === undefined || hasGap(key) ? undefined : key;
}

/** Without comments, and without layout too unless a gap has made the tree lose text. */
function spelling(file: SourceFile, node: Block | Attribute): string {
  const { text } = withoutComments(file);
  return file.errors.length === 0 ? withoutLayout({ text }, node) : spanText({ text }, node).replace(/\s*\n/g, '\n');
}

const withoutComments = cached(({ text, comments }: SourceFile) => ({
  text: [...comments, { start: text.length, end: text.length }]
    .map(({ start, end }, at) => text.slice(comments[at - 1]?.end ?? 0, start) + ' '.repeat(end - start))
    .join(''),
}));

/** A gap between the declarations may stand for any number of them. */
function strayGapsIn(file: SourceFile): Part[] {
  const { attributes, blocks } = file.body;
  const placed = new Set([...attributes, ...blocks, ...file.comments].flatMap((span) => gapsIn(spanText(file, span))));
  return gapsIn(file.text).flatMap((term) => (placed.has(term) ? [] : { term }));
}
