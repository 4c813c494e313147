import { ConfigurationTarget, window, workspace, type QuickPickItem } from 'vscode';

type Choice = 'default' | 'head' | 'other' | 'off';

const CHOICES: readonly (QuickPickItem & { readonly choice: Choice })[] = [
  { choice: 'default', label: 'Default', description: "the merge base with the remote's default branch, or else HEAD" },
  { choice: 'head', label: 'HEAD', description: 'only what is not committed yet' },
  { choice: 'other', label: 'Another branch, tag or commit…' },
  { choice: 'off', label: 'None', description: 'do not compare' },
];

/** Writes the baseline settings: for the active file's folder where there are several, else for the workspace. */
export async function chooseBaseline(): Promise<void> {
  if (!workspace.isTrusted) {
    void window.showInformationMessage('Steadyplan runs no git in Restricted Mode. Trust this workspace to compare.');
    return;
  }
  const active = window.activeTextEditor?.document.uri;
  const folder = active && workspace.workspaceFile ? workspace.getWorkspaceFolder(active) : undefined;
  const settings = workspace.getConfiguration('steadyplan.baseline', folder);
  const title = folder ? `Compare edits in ${folder.name} with` : 'Compare edits with';

  const picked = await window.showQuickPick(CHOICES, { title });
  if (!picked) return;
  const ref = await refFor(picked.choice, title, settings.get('ref', ''));
  if (ref === undefined) return;

  const wider = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  const target = folder ? ConfigurationTarget.WorkspaceFolder : wider;
  for (const [key, value] of Object.entries({ ref, enabled: picked.choice !== 'off' })) {
    if (settings.get(key) !== value) await settings.update(key, value, target);
  }
}

async function refFor(choice: Choice, title: string, present: string): Promise<string | undefined> {
  if (choice !== 'other') return { default: '', head: 'HEAD', off: present }[choice];
  const typed = await window.showInputBox({ title, value: present, placeHolder: 'origin/production' });
  return typed?.trim();
}
