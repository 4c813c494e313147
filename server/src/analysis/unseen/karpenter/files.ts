// Edited YAML files that hold an object, or the values of a chart that does, and that something other than Terraform applies.
import { basename, dirname } from '../../../files/paths';
import { FolderFiles } from '../../../project/folder-files';
import { wholeFile } from '../../../terraform/problem';
import { termOf } from '../../../values/term';
import { string, type Value } from '../../../values/value';
import { locate } from '../../locations';
import type { Unseen } from '../../results';
import { LONGEST_DATA } from '../data-entries';
import { mapSides, type BeforeAndAfter } from '../entries';
import { textsOf, type Scene } from '../scene';
import { CHART_FILE, objectsInChart } from './charts';
import { objectsInText } from './documents';
import { editedLine } from './edited-line';
import { fateOf, type KarpenterObject } from './objects';
import { aboutObject } from './wording';

/** `paths` are the edited data files. `isRead` tells one that is some root's to compare. */
export function karpenterFileEdits(
  paths: readonly string[],
  scene: Scene,
  isRead: (path: string) => boolean,
): Unseen[] {
  const files = paths.map((path) => ({ path, ...scene.remember(path, 'karpenter', () => objectsAt(path, scene)) }));
  // What leaves one file and comes into another has only moved.
  const arrived = files.flatMap(({ before, after }) => after.filter((each) => fateOf(each, before, isSame) === 'gone'));
  return files.flatMap(({ path, before, after }) => {
    const edits = before.flatMap((earlier) => {
      const own = fateOf(earlier, after, isSame);
      const fate = own === 'gone' ? fateOf(earlier, arrived, isSame) : own;
      return fate ? { earlier, fate } : [];
    });
    if (edits.length === 0 || isRead(path)) return [];
    return edits.map(({ earlier, fate }) => ({
      ...locate((fate === 'changed' && editedLine(path, textsOf(path, scene), earlier)) || wholeFile(path)),
      ...aboutObject(earlier, fate),
    }));
  });
}

function isSame(before: Value, after: Value): boolean {
  return termOf(before) === termOf(after);
}

function objectsAt(path: string, scene: Scene): BeforeAndAfter<KarpenterObject[]> {
  const [folder, texts, loader] = [dirname(path), textsOf(path, scene), scene.loaders.after];
  if (texts.before === texts.after || Math.max(texts.before.length, texts.after.length) > LONGEST_DATA)
    return { before: [], after: [] };
  const isValues = basename(path).includes('values') && loader.namesIn(folder, 'file').includes(CHART_FILE);
  // Both sides get the present templates, as an edit of those is reported where it is made.
  const chart = new FolderFiles(loader, [folder], []);
  return mapSides(texts, (text) => [
    ...objectsInText(string(text)),
    ...(isValues && texts.before !== '' ? objectsInChart(chart, folder, [string(text)]) : []),
  ]);
}
