import type { Loader } from '../project/loader';
import { settingsFileFor } from '../terraform/file-kinds';
import { obtain } from '../text/caching';
import { RULE_IDS } from './rule-list';
import { NO_SETTINGS, parseSettings, type Settings } from './settings-file';

/** The settings of each folder. It reads each file once. */
export class SettingsFinder {
  private readonly byFolder = new Map<string, Settings>();
  /** `NO_SETTINGS` where there is no such file. */
  private readonly byPath = new Map<string, Settings>();

  constructor(private readonly loader: Loader) {}

  for(folder: string): Settings {
    return obtain(this.byFolder, folder, () => {
      const path = settingsFileFor(folder, (each) => this.at(each) !== NO_SETTINGS);
      return path === undefined ? NO_SETTINGS : this.at(path);
    });
  }

  clear(): void {
    this.byFolder.clear();
    this.byPath.clear();
  }

  private at(path: string): Settings {
    return obtain(this.byPath, path, () => {
      const text = this.loader.text(path);
      if (typeof text === 'string') return parseSettings(path, text, RULE_IDS);
      return text ? { ...NO_SETTINGS, path, problems: [text] } : NO_SETTINGS;
    });
  }
}
