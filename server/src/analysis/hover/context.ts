import type { ProviderFacts } from '../../knowledge/provider-facts';
import type { Configuration } from '../../model/configuration';
import type { SourceFile } from '../../syntax/tree';
import type { Loader } from '../../workspace/loader';

export interface HoverContext {
  readonly file: SourceFile;
  readonly facts: ProviderFacts;
  readonly loader: Loader;
  /** Every root and environment that reads the file. It may have to evaluate them. */
  readonly configurations: () => readonly Configuration[];
}
