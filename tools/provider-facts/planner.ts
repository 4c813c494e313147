// Plans a change between two configurations of one resource, as Terraform would after applying the first.
import { isWithinDotted } from '../../server/src/terraform/attribute-path';
import { applied, configure, propose } from './configuration';
import type { Settings } from './configuration';
import { ProviderCrash } from './provider-client';
import type { Complaint, Plan, ResourceType } from './provider-client';
import type { Samples } from './samples';
import { differs, holdsUnknown, valueAt } from './values';
import type { Fields } from './values';

interface Settled {
  readonly prior: Fields;
  /** The plan that led to `prior`, where the values that we made up are still unknown. */
  readonly defaults: Fields;
  readonly awsCalls: number;
}

export interface Outcome extends Settled {
  readonly planned: Fields;
  /** Dotted paths of what forces replacement. */
  readonly forcing: readonly string[];
  /** The change made the provider ask AWS something that it does not ask when nothing changes. */
  readonly askedAws: boolean;
}

/** Starting the provider again takes as long as a hundred plans, so a type that keeps crashing it is given up. */
const MAX_CRASHES = 20;
const MADE_UP_ID = 'made-up';

export class Planner {
  calls = 0;
  crashes = 0;
  legacy = false;
  /** What the type needs beyond its schema before it will plan at all. */
  base: Settings = new Map();
  private readonly states = new Map<string, Settled | Complaint>();

  constructor(
    private readonly resource: ResourceType,
    private readonly samples: Samples,
  ) {}

  async validate(settings: Settings): Promise<readonly Complaint[]> {
    return [await this.surviving(() => this.resource.validate(this.configure(settings)))].flat();
  }

  /** The state after applying a configuration: with the provider's defaults and its way of writing values. */
  private async settle(settings: Settings): Promise<Settled | Complaint> {
    const config = this.configure(settings);
    const key = JSON.stringify(config);
    const known = this.states.get(key);
    if (known) return known;
    const draft = config.id === null ? { ...config, id: MADE_UP_ID } : config;
    const plan = await this.plan(draft, config);
    const result =
      'text' in plan ? plan : { prior: this.stateAfter(plan, draft), defaults: plan.planned, awsCalls: plan.awsCalls };
    this.states.set(key, result);
    return result;
  }

  async change(from: Settings, to: Settings): Promise<Outcome | Complaint> {
    const settled = await this.settle(from);
    if ('text' in settled) return settled;
    const { prior } = settled;
    const plan = await this.plan(prior, this.configure(to));
    if ('text' in plan) return plan;

    const { planned, requiresReplace } = plan;
    // Terraform drops a path whose value stays the same. The older SDK adds the id to every replacement.
    const forcing = requiresReplace
      .filter((steps) => differs(valueAt(prior, steps), valueAt(planned, steps)) && !(plan.legacy && steps[0] === 'id'))
      .map((steps) => steps.filter((step) => typeof step === 'string').join('.'));
    return { ...settled, planned, forcing, askedAws: plan.awsCalls > settled.awsCalls };
  }

  private stateAfter({ planned, legacy }: Plan, draft: Fields): Fields {
    const state = applied(this.resource.schema, planned, legacy);
    return holdsUnknown(planned.id ?? null) ? { ...state, id: draft.id ?? null } : state;
  }

  private configure(settings: Settings): Fields {
    // A whole block in the base would hide what is set inside it.
    const base = [...this.base].filter(([held]) => ![...settings.keys()].some((path) => isWithinDotted(path, held)));
    return configure(this.resource.schema, new Map([...base, ...settings]), this.samples);
  }

  private async plan(prior: Fields, config: Fields): Promise<Plan | Complaint> {
    const proposed = propose(this.resource.schema, prior, config);
    const plan = await this.surviving(() => this.resource.plan(prior, proposed, config));
    if ('legacy' in plan) this.legacy = plan.legacy;
    return plan;
  }

  private async surviving<T>(call: () => Promise<T>): Promise<T | Complaint> {
    if (this.crashes >= MAX_CRASHES) return { text: 'Not tried, after too many crashes.', argument: '' };
    try {
      this.calls++;
      return await call();
    } catch (error) {
      if (!(error instanceof ProviderCrash)) throw error;
      this.crashes++;
      return { text: error.message, argument: '' };
    }
  }
}
