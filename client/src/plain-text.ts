/** Keeps VS Code from drawing `$(name)` in a user's text as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}
