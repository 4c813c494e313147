// SARIF 2.1.0. The section numbers are those of the OASIS standard.
import { createHash } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import type * as Sarif from 'sarif';
import {
  inOrder,
  linesOf,
  paths,
  RULE_LIST,
  type Finding,
  type Fix,
  type Location,
  type Note,
  type Range,
} from '../../analysis';
import { packageVersion } from '../../host/data';
import type { Sources } from '../sources';
import { printableJson } from '../../text/printable';
import { instancesToJson, type CheckOutcome } from './outcome';
import { standalonePage } from './rule-page';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const;
const ROOT = '%SRCROOT%';

export function checkSarif(outcome: CheckOutcome): string {
  const { report, sources, secrets } = outcome;
  const fingerprints = fingerprintsOf(report.findings, sources);
  const notification = (level: 'error' | 'note', note: Note): Sarif.Notification => ({
    level,
    message: messageOf(note.message),
    locations: [locationOf(note, sources)],
  });
  const run: Sarif.Run = {
    tool: { driver: { name: 'Steadyplan', version: packageVersion(), rules: RULE_LIST.map(describeRule) } },
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(paths.child(sources.cwd, '')).href } },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: report.problems.length === 0,
        toolExecutionNotifications: [
          ...report.problems.map((problem) => notification('error', problem)),
          ...report.notices.map((notice) => notification('note', notice)),
        ],
      },
    ],
    results: report.findings.map((finding, index) => ({
      ruleId: finding.rule,
      ruleIndex: RULE_LIST.findIndex(({ id }) => id === finding.rule),
      level: LEVELS[finding.severity],
      message: messageOf(finding.message),
      locations: [locationOf(finding, sources)],
      relatedLocations: finding.related.map((note, id) => ({
        id,
        ...locationOf(note, sources),
        message: messageOf(note.message),
      })),
      partialFingerprints: { 'steadyplan/v1': fingerprints[index] ?? '' },
      fixes: outcome
        .fixesFor(finding)
        .filter((fix) => fix.edits.length > 0 && !secrets.isTouchedBy(fix))
        .map((fix) => describeFix(fix, sources)),
      properties: {
        certain: finding.certain,
        instances: instancesToJson(finding, sources),
      },
    })),
  };
  return printableJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] } satisfies Sarif.Log);
}

function describeRule({ id, summary }: (typeof RULE_LIST)[number]): Sarif.ReportingDescriptor {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: summary, markdown: standalonePage(id) },
  };
}

/** Even in plain text, braces mark a placeholder (3.11.5) and `[text](target)` is a link (3.11.6). */
function messageOf(text: string): Sarif.Message {
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
  return { text: unlinked.replace(/[{}]/g, '$&$&') };
}

function artifactOf(file: string, sources: Sources): Sarif.ArtifactLocation {
  const relative = sources.relative(file);
  if (paths.isAbsolute(relative)) return { uri: pathToFileURL(file).href };
  return { uri: relative.split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT };
}

function regionOf({ start, end }: Range): Sarif.Region {
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}

function locationOf({ file, range }: Location, sources: Sources): Sarif.Location {
  return { physicalLocation: { artifactLocation: artifactOf(file, sources), region: regionOf(range) } };
}

/** Made of what the finding is about and not of where it is, so that it outlasts moved lines and reformatting. */
function fingerprintsOf(findings: readonly Finding[], sources: Sources): string[] {
  const occurrences = new Map<string, number>();
  return findings.map(({ rule, file, instances }) => {
    const [resource = ''] = instances
      .map(({ address }) => address.replace(/\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]/g, ''))
      .sort();
    // The entries of a module call share one resource, and differ in their keys.
    const [first = ''] = instances.map(({ address }) => address).sort();
    const identity = JSON.stringify([rule, sources.relative(file), resource.startsWith('module.') ? first : resource]);
    const occurrence = (occurrences.get(identity) ?? 0) + 1;
    occurrences.set(identity, occurrence);
    return `${createHash('sha256').update(identity).digest('hex').slice(0, 32)}:${occurrence}`;
  });
}

function describeFix({ title, safety, edits }: Fix, sources: Sources): Sarif.Fix {
  const changed = [...new Set(edits.map(({ file }) => file.path))];
  return {
    description: messageOf(title),
    properties: { safety },
    artifactChanges: changed.map((path) => ({
      artifactLocation: artifactOf(path, sources),
      replacements: inOrder(edits.filter(({ file }) => file.path === path)).map((edit) => ({
        deletedRegion: regionOf(linesOf(edit.file).rangeOf(edit)),
        insertedContent: { text: edit.text },
      })),
    })),
  };
}
