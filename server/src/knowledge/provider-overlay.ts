// What planning against a made-up state cannot show, reviewed against the source that each entry names.
import type { ArgumentEffect, ArgumentRow } from './provider-argument';

export interface Correction {
  readonly effect: ArgumentEffect;
  readonly note: string;
}

/** Computed attributes that the plan of an update in place shows as "known after apply". */
export interface Recomputation {
  readonly attribute: string;
  /** A change of any other top-level argument does it. */
  readonly except: readonly string[];
  /** It happens only while this bool argument is true. */
  readonly onlyWhenTrue?: string;
}

export interface Overlay {
  /** A file of the provider's repository, unless it names another. */
  readonly source: string;
  /** For a type that no provider binary serves. */
  readonly rows?: Readonly<Record<string, ArgumentRow>>;
  readonly corrections?: Readonly<Record<string, Correction>>;
  readonly recomputed?: readonly Recomputation[];
}

const TEMPLATE_IDENTITY = ['name', 'name_prefix', 'description'];

export const OVERLAYS: ReadonlyMap<string, Overlay> = new Map(
  Object.entries<Overlay>({
    aws_launch_template: {
      source: 'internal/service/ec2/ec2_launch_template.go',
      recomputed: [
        { attribute: 'latest_version', except: [...TEMPLATE_IDENTITY, 'default_version', 'update_default_version'] },
        { attribute: 'default_version', except: TEMPLATE_IDENTITY, onlyWhenTrue: 'update_default_version' },
      ],
    },
    terraform_data: {
      source: 'hashicorp/terraform: internal/builtin/providers/terraform/resource_data.go',
      rows: { input: ['update', 'any', 'optional'], triggers_replace: ['replace', 'any', 'optional'] },
      recomputed: [{ attribute: 'output', except: ['triggers_replace'] }],
    },
  }),
);
