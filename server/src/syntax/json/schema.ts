// JSON cannot tell a block from an object, or a template from a name. This is what Terraform's own language expects.
import { TOP_LEVEL_LABELS } from '../block-types';

/** How the strings in a value are read. */
export type StringMode = 'template' | 'text' | 'expression';

export interface BodySchema {
  readonly blocks?: Readonly<Record<string, BlockSchema>>;
  readonly attributes?: Readonly<Record<string, StringMode>>;
  /** For attributes that are not listed; `template` if absent. */
  readonly otherwise?: StringMode;
}

export interface BlockSchema extends BodySchema {
  readonly labels?: number;
}

const TEXT: BlockSchema = { otherwise: 'text' };
const CONDITIONS = { precondition: {}, postcondition: {} };
const META_ARGUMENTS = { depends_on: 'expression', provider: 'expression' } as const;

const DYNAMIC: BlockSchema = {
  labels: 1,
  attributes: { iterator: 'expression' },
  get blocks() {
    return { content: { blocks: { dynamic: DYNAMIC } } };
  },
};

const PROVISIONER: BlockSchema = {
  labels: 1,
  attributes: { when: 'expression', on_failure: 'expression' },
  blocks: { connection: {} },
};

const LIFECYCLE: BlockSchema = {
  attributes: { ignore_changes: 'expression', replace_triggered_by: 'expression' },
  blocks: { ...CONDITIONS, action_trigger: { attributes: { events: 'expression', actions: 'expression' } } },
};

const DATA: BlockSchema = { labels: 2, attributes: META_ARGUMENTS, blocks: { lifecycle: LIFECYCLE, dynamic: DYNAMIC } };

const TOP_LEVEL: Readonly<Record<string, BodySchema>> = {
  resource: { attributes: META_ARGUMENTS, blocks: { ...DATA.blocks, provisioner: PROVISIONER, connection: {} } },
  data: DATA,
  ephemeral: DATA,
  action: { attributes: META_ARGUMENTS, blocks: { config: { blocks: { dynamic: DYNAMIC } } } },
  module: {
    attributes: { source: 'text', version: 'text', providers: 'expression', depends_on: 'expression' },
    blocks: { lifecycle: {} },
  },
  variable: { attributes: { type: 'expression' }, otherwise: 'text', blocks: { validation: {} } },
  output: { attributes: { description: 'text', depends_on: 'expression' }, blocks: CONDITIONS },
  provider: { attributes: { alias: 'text', version: 'text' }, blocks: { dynamic: DYNAMIC } },
  check: { blocks: { data: DATA, assert: {} } },
  terraform: {
    otherwise: 'text',
    blocks: {
      required_providers: TEXT,
      cloud: TEXT,
      backend: { ...TEXT, labels: 1 },
      provider_meta: { ...TEXT, labels: 1 },
    },
  },
  moved: { otherwise: 'expression' },
  removed: { attributes: { from: 'expression' }, blocks: { lifecycle: {}, provisioner: PROVISIONER, connection: {} } },
  import: { attributes: { to: 'expression', provider: 'expression' } },
};

export const CONFIGURATION: BodySchema = {
  blocks: Object.fromEntries([...TOP_LEVEL_LABELS].map(([type, labels]) => [type, { ...TOP_LEVEL[type], labels }])),
};

export const VARIABLE_VALUES: BodySchema = TEXT;

/** Looks a user's name up without finding `constructor` and the like. */
export function entryOf<T>(table: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}
