import { commands, Uri, window, workspace, type Diagnostic } from 'vscode';

export const EXPLAIN_COMMAND = 'steadyplan.explainRule';

/** The server links to the Markdown file, which VS Code would open as source. */
export function linkToRenderedPage(diagnostic: Diagnostic): Diagnostic {
  if (typeof diagnostic.code === 'object') {
    const { value } = diagnostic.code;
    const target = Uri.from({ scheme: 'command', path: EXPLAIN_COMMAND, query: JSON.stringify([value]) });
    diagnostic.code = { value, target };
  }
  return diagnostic;
}

/** Shows a rule's page from the extension's own folder; without a known rule, it asks for one. */
export async function explainRule(extension: Uri, wanted?: string): Promise<void> {
  const folder = Uri.joinPath(extension, 'docs', 'rules');
  const rules = (await workspace.fs.readDirectory(folder)).flatMap(([name]) => /^([a-z-]+)\.md$/.exec(name)?.[1] ?? []);
  const rule = rules.find((id) => id === wanted) ?? (await window.showQuickPick(rules, { title: 'Explain a rule' }));
  if (rule) await commands.executeCommand('markdown.showPreviewToSide', Uri.joinPath(folder, `${rule}.md`));
}
