import type { Tags } from './api';
import { elements, structure, tagsFrom, text, type Actions, type Query, type Xml } from './query-protocol';

/** The tags of every EC2 resource, by its id. */
export class Ec2Tags {
  private readonly tags = new Map<string, Tags>();

  readonly actions: Actions = {
    CreateTags: (query) => void Object.assign(this.of(text(query.ResourceId)), tagsFrom(query.Tag)),
    DeleteTags: (query) => {
      const tags = this.of(text(query.ResourceId));
      for (const key of Object.keys(tagsFrom(query.Tag))) Reflect.deleteProperty(tags, key);
      return {};
    },
    DescribeTags: (query) => ({ tagSet: this.describe(text(structure(structure(query.Filter)[1]).Value)) }),
  };

  setAtCreation(id: string, query: Query): void {
    this.tags.set(id, tagsFrom(structure(elements(query.TagSpecification)[0]).Tag));
  }

  describe(id: string | undefined): Xml {
    return Object.entries(this.of(id)).map(([key, value]) => ({ key, value }));
  }

  private of(id = ''): Tags {
    return this.tags.get(id) ?? {};
  }
}
