import { basename } from '../files/paths';
import { NO_INPUTS, stacked, type InputLayer } from '../project/inputs';
import type { LeftOut } from '../project/left-out';
import {
  OfflineResolver,
  type ModuleLookup,
  type ModuleResolver,
  type Resolution,
  type Resolved,
} from '../project/module-resolver';
import { layersOf, type Root } from '../project/root';
import type { SourceFile } from '../syntax/tree';
import { UNIT_CALL } from '../terraform/address';
import type { CallDeclaration } from '../terraform/declarations';
import { configurationFiles } from '../terraform/file-kinds';
import { defineModule, syntaxProblems } from '../terraform/module-definition';
import type { Problem } from '../terraform/problem';
import { hasGap } from '../values/gaps';
import { generatedFiles } from './generated';
import { generatedRest } from './generated-rest';
import type { Input } from './input';
import { unitInputs } from './inputs';
import { inputsOfOtherRuns } from './other-runs';
import type { Unit } from './unit';
import { callOf } from './unit-call';

/** A unit as a root: a module of ours that holds nothing but the call of its source. */
export function unitRoot(unit: Unit, lookup: ModuleLookup): Root {
  const { config } = unit;
  const { loader, folder } = config.reading;
  const inputs = unitInputs(unit);
  const ofOtherRuns = inputsOfOtherRuns(unit, inputs);
  const call = callOf(unit, inputs);
  const inputsIn: Root['inputsIn'] = (environment) => stacked(takesVarFiles ? layersOf(environment, loader) : []);
  const choosing: Root['inputsIn'] = (environment) => stacked([unreadableAmong(inputs), inputsIn(environment)]);
  const resolver = new UnitResolver(unit, call, new OfflineResolver(loader, folder, lookup, choosing, call));
  const { beside, callee } = resolver;
  const files = [...config.reading.files];
  const own = defineModule(folder, 'user', beside, []);
  const takesVarFiles = 'definition' in callee && !callee.description;
  return {
    id: folder,
    module: {
      ...own,
      files: [...files, ...own.files],
      calls: new Map([...own.calls, [call.name, call]]),
      problems: [...own.problems, ...files.flatMap(syntaxProblems), ...config.reading.problems],
    },
    workingFolder: folder,
    moduleFolder: takesVarFiles ? callee.definition.folder : undefined,
    resolver,
    doubt: doubtAbout(folder, inputs),
    leftOut: [...resolver.leftOut, ...ofOtherRuns],
    inputsIn,
  };
}

/** Inputs that cannot be read may set a variable that chooses a module, unless a stronger one does. */
function unreadableAmong(inputs: readonly Input[]): InputLayer {
  const entryFor: InputLayer['entryFor'] = (variable) => {
    const strongest = inputs.findLast(({ name }) => name === undefined || name === variable);
    return strongest && strongest.name === undefined ? 'hidden' : undefined;
  };
  return { ...NO_INPUTS, entryFor };
}

function doubtAbout(folder: string, inputs: readonly Input[]): string | undefined {
  const strongest = inputs.at(-1);
  if (strongest && strongest.name === undefined)
    return 'some inputs of the unit cannot be read, and may override the others';
  // Its path functions answer from a folder that we made up.
  return hasGap(folder) ? "the unit's path in its stack is not known" : undefined;
}

/** Terragrunt copies the unit's own files over the source, and then writes the generated ones. */
class UnitResolver implements ModuleResolver {
  readonly callee: Resolution;
  /** Those files, where the source is not at hand to take them in. */
  readonly beside: readonly SourceFile[];
  readonly leftOut: readonly LeftOut[];

  constructor(
    private readonly unit: Unit,
    private readonly call: CallDeclaration,
    private readonly offline: ModuleResolver,
  ) {
    const { config, home } = unit;
    const { loader, folder, pathsRead } = config.reading;
    pathsRead.add(home);
    const found = offline.resolve(
      { definition: defineModule(folder, 'user', [], []), description: undefined },
      call,
      [],
    );
    const module = 'definition' in found && !found.description ? found.definition : undefined;
    const byName = (files: readonly SourceFile[]): Map<string, SourceFile> =>
      new Map(files.map((file) => [basename(file.path), file]));
    const copied = [...(module?.files ?? []), ...(loader.module(home)?.files ?? [])];
    const present = [...byName(copied).keys()];
    const all = byName([...copied, ...generatedFiles(config, present)]);
    this.leftOut = generatedRest(config, present);
    const files = configurationFiles([...all.keys()]).flatMap((name) => all.get(name) ?? []);
    this.beside = module ? [] : files;
    if (module) {
      const unreadable = module.problems.filter(({ kind }) => kind === 'unreadable');
      this.callee = { ...found, definition: defineModule(module.folder, module.owner, files, unreadable) };
    } else if ('reason' in found && found.reason === 'missing') {
      const message = 'This unit is not followed: its source holds no Terraform files here.';
      this.callee = { ...found, problem: { kind: 'notice', message } };
    } else this.callee = found;
  }

  get problems(): readonly Problem[] {
    return this.offline.problems;
  }

  get pathsRead(): ReadonlySet<string> {
    return new Set([...this.unit.config.reading.pathsRead, ...this.offline.pathsRead]);
  }

  resolve(caller: Resolved, call: CallDeclaration, route: readonly string[]): Resolution {
    return call === this.call
      ? this.callee
      : this.offline.resolve(
          caller,
          call,
          route.filter((name) => name !== UNIT_CALL.name),
        );
  }
}
