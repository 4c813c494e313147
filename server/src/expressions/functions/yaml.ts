import { isAlias, isMap, isNode, isScalar, isSeq, parseDocument, type Document, type Scalar } from 'yaml';
import { convert } from '../../values/convert';
import { parseNumber } from '../../values/numbers';
import { sizeOf } from '../../values/size';
import { ANY, STRING } from '../../values/types';
import { unsupported } from '../../values/unknown';
import { bool, isMapping, nullOf, number, object, string, tuple, type Value } from '../../values/value';
import { giveUp, ofText, type Invocation, type Definitions } from './definition';
import { DEEPEST_DATA } from './json';
import { YAML_ENCODE } from './yaml-encode';

export const YAML_FUNCTIONS: Definitions = {
  yamlencode: YAML_ENCODE,
  yamldecode: { ...ofText(decodeYaml, ANY), mayReturnNull: true },
};

const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NULL = /^(|~|null|Null|NULL)$/;
const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
/** Dates, infinities and numbers in other notations, which Terraform's releases read in different ways. */
const UNCLEAR =
  /^(\d{4}-\d\d?-\d\d?([Tt ].*)?|[+-]?(\.(inf|nan)|0[xob][\da-f_]+|(?=\.?\d)[\d_]*(\.[\d_]*)?(e[+-]?\d+)?))$/i;

/** Terraform has its own parser, so what this one refuses is unknown and not an error. */
function decodeYaml(text: string, call: Invocation): Value {
  call.spend(text.length >> 2);
  const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  if (document.errors.length > 0 || document.warnings.length > 0 || !document.contents)
    giveUp('YAML that could not be read');
  return new YamlReader(document, call).read();
}

class YamlReader {
  private readonly anchors = new Map<string, Value>();

  constructor(
    private readonly document: Document,
    private readonly call: Invocation,
  ) {}

  read(): Value {
    return this.valueOf(this.document.contents, 0);
  }

  private valueOf(node: unknown, depth: number): Value {
    if (depth > DEEPEST_DATA) giveUp(`data nested more than ${DEEPEST_DATA} deep`);
    if (!isNode(node)) return nullOf();
    if (isAlias(node)) {
      const value = this.anchors.get(node.source) ?? giveUp('a YAML alias without its anchor');
      this.call.spend(sizeOf(value));
      return value;
    }
    if (node.tag) giveUp('a YAML tag');
    if (node.anchor) this.anchors.delete(node.anchor);
    const value = this.contentOf(node, depth);
    if (node.anchor) this.anchors.set(node.anchor, value);
    return value;
  }

  private contentOf(node: unknown, depth: number): Value {
    if (isSeq(node)) return tuple(node.items.map((item) => this.valueOf(item, depth + 1)));
    if (!isMap(node)) return isScalar(node) ? scalarOf(node) : giveUp('YAML that could not be read');
    const entries = new Map<string, Value>();
    for (const pair of node.items) {
      const [key, member] = [convert(this.valueOf(pair.key, depth + 1), STRING), this.valueOf(pair.value, depth + 1)];
      if (key.kind !== 'string') giveUp('a YAML key that is no string');
      if (key.value !== '<<') entries.set(key.value, member);
      else if (!isMapping(member) || !isScalar(pair.key) || pair.key.type !== 'PLAIN') giveUp('an unusual YAML merge');
      else for (const [name, merged] of member.entries) entries.set(name, merged);
    }
    return object(entries);
  }
}

function scalarOf(node: Scalar): Value {
  const text = String(node.value ?? '');
  if (node.type !== 'PLAIN') return string(text);
  if (NULL.test(text)) return nullOf();
  if (TRUE.test(text) || FALSE.test(text)) return bool(TRUE.test(text));
  const parsed = PLAIN_NUMBER.test(text) ? parseNumber(text) : undefined;
  if (typeof parsed === 'number' && text !== '-0') return number(parsed);
  if (!UNCLEAR.test(text)) return string(text);
  return unsupported('a YAML date or unusual number', 'yamldecode()', [string(text)]);
}
