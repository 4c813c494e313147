// The provider gives its default tags to a launch template, but not to the instances. Authors read them back for that.
import { branchesOf } from '../values/choice';
import { convert } from '../values/convert';
import { deepTrace, passThrough } from '../values/provenance';
import { STRING } from '../values/types';
import type { Unknown, Value } from '../values/value';
import { givenByProvider } from './provider-place';
import type { SelectedProvider } from './provider-selection';

export const DEFAULT_TAGS_TYPE = 'aws_default_tags';

/** What that data source gives as `tags`. `unread` serves where the text does not tell, and says when the read is deferred. */
export function defaultTagsOf({ body }: SelectedProvider, unread: Unknown): Value {
  const tags = givenByProvider({ body }, 'tags_all');
  if (!body || body.damaged || !tags || branchesOf(tags).some(({ kind }) => kind === 'null')) return unread;
  // The data source leaves out what the provider ignores, and what it does not know when it is configured.
  if (body.hasBlocks('ignore_tags') || deepTrace(tags).unknownIf) return unread;
  return passThrough(convert(tags, { kind: 'map', element: STRING }), 'selected', undefined, [unread.trace]);
}
