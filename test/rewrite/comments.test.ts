import { expect, test } from 'vitest';
import { applyEdits } from '../../server/src/rewrite/apply';
import { Rewrite } from '../../server/src/rewrite/rewrite';
import { entryNamed } from '../../server/src/syntax/key-paths';
import { parseFile } from '../../server/src/syntax/parse';

const PET = 'resource "random_pet" "p" {}\n';
const GROUP = 'resource "aws_eks_node_group" "apps" {}\n';

function withoutPet(above: string): string {
  const file = parseFile('/main.tf', `${above}${PET}\n${GROUP}`);
  return applyEdits(file.text, new Rewrite().remove(file, file, file.body.blocks[0]!).edits());
}

test.each([
  '# Lets two groups live side by side.\n',
  '# Rotation\n',
  '# Node group name\n',
  '// One paragraph.\n//\n// And another.\n',
  '/*\n * Gives each group a fresh one\n */\n',
  '# TODO: drop the random suffix\n',
])('a deleted block takes %j along', (above) => {
  expect(withoutPet(above)).toBe(GROUP);
});

test.each([
  '# Node groups\n',
  '# Workers\n',
  '########\n# Names\n########\n',
  '# --- Names ---\n',
  '# Copyright 2024 Acme\n',
  '# resource "random_id" "old" {}\n',
  '# TODO: raise the quota before the sale\n',
  '# steadyplan:ignore-file random-name\n',
])('a deleted block leaves %j', (above) => {
  expect(withoutPet(above)).toBe(`${above}\n${GROUP}`);
});

test('a comment that a blank line or a banner parts from the block stays', () => {
  expect(withoutPet('# All of the shop.\n\n# Its own.\n')).toBe(`# All of the shop.\n\n${GROUP}`);
  expect(withoutPet('####\n# Shop\n####\n# Its own.\n')).toBe(`####\n# Shop\n####\n\n${GROUP}`);
});

test.each([
  { above: '# What the nodes are made of\n', stays: true },
  { above: '# A bigger disk\n', stays: false },
])('$above over a run of arguments, of which the first is deleted', ({ above, stays }) => {
  const file = parseFile('/a.tfvars', `${above}disk_size = 100 # GB\nami_type = "x"\n`);
  const edits = new Rewrite().remove(file, file, entryNamed(file, 'disk_size')!).edits();
  expect(applyEdits(file.text, edits)).toBe(`${stays ? above : ''}ami_type = "x"\n`);
});

test('a comment within a run of arguments is about the one below it', () => {
  const file = parseFile('/a.tfvars', 'a = 1\n# For the sale.\nb = 2\nc = 3\n');
  const edits = new Rewrite().remove(file, file, entryNamed(file, 'b')!).edits();
  expect(applyEdits(file.text, edits)).toBe('a = 1\nc = 3\n');
});
