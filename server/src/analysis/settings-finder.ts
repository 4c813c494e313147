import { child, dirname } from '../files/paths';
import type { Loader } from '../project/loader';
import { SETTINGS_FILE } from '../terraform/file-kinds';
import { obtain } from '../text/caching';
import { RULE_IDS } from './rule-list';
import { NO_SETTINGS, parseSettings, type Settings } from './settings-file';

/** Finds the nearest `.steadyplan.json` at or above a folder. */
export class SettingsFinder {
  private readonly byFolder = new Map<string, Settings>();

  constructor(private readonly loader: Loader) {}

  for(folder: string): Settings {
    return obtain(this.byFolder, folder, () => this.read(folder));
  }

  clear(): void {
    this.byFolder.clear();
  }

  private read(folder: string): Settings {
    const path = child(folder, SETTINGS_FILE);
    const text = this.loader.text(path);
    if (typeof text === 'string') return parseSettings(path, text, RULE_IDS);
    if (text) return { ...NO_SETTINGS, path, problems: [text] };
    const parent = dirname(folder);
    return parent === folder || parent === '' ? NO_SETTINGS : this.for(parent);
  }
}
