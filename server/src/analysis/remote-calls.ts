// The remote modules that a root calls, now and in the baseline. Only module trees are built for this.
import type { Download } from '../project/module-resolver';
import { lookupOf, presentCallAbove } from '../project/module-tree';
import { BaselineModels } from './baseline-models';
import { locate } from './locations';
import type { Location } from './results';
import { RootModel } from './root-model';
import { earlierSelf } from './unseen/earlier-self';
import type { Workspace } from './workspace';

export interface RemoteCall extends Download {
  /** The user's call that leads to it, unless that is gone. */
  readonly call: Location | undefined;
}

export function remoteCallsOf({ options, loader, settings }: Workspace, root: string): RemoteCall[] {
  const own = settings.for(root);
  const model = RootModel.at(root, loader, own, options);
  if (!model) return [];
  const present = model.tree;
  const source = options.baselineOf?.(root);
  // The models that are kept may be from before a fetch.
  const baselines = new BaselineModels(loader, options);
  const earlier = source && earlierSelf(model, own, source, baselines, new Map());
  return [...present.nodes, ...(earlier?.model?.tree.nodes ?? [])].flatMap((node) =>
    [...node.definition.calls.keys()].flatMap((name) => {
      const { download } = lookupOf(node, { name });
      if (!download || node.description) return [];
      const call = presentCallAbove(present, node, name);
      return { ...download, call: call && locate({ file: call.file, span: call.node }) };
    }),
  );
}
