import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';

/** Shows the client how far the workspace scan has come, and lets the user cancel it. */
export class ScanProgress {
  private reporter?: WorkDoneProgressServerReporter;
  private total = 0;
  private shown = 0;
  private ended = false;

  constructor(connection: Connection, onCancel: () => void) {
    void connection.window.createWorkDoneProgress().then((reporter) => {
      reporter.begin('Steadyplan', 0, 'finding modules', true);
      if (this.ended) return reporter.done();
      reporter.token.onCancellationRequested(onCancel);
      this.reporter = reporter;
    });
  }

  report(rootsLeft: number): void {
    this.total = Math.max(this.total, rootsLeft);
    const done = this.total - rootsLeft;
    const percentage = Math.floor((100 * done) / this.total);
    if (!(percentage > this.shown)) return;
    this.shown = percentage;
    this.reporter?.report(percentage, `checked ${done} of ${this.total} root modules`);
  }

  end(): void {
    this.ended = true;
    this.reporter?.done();
  }
}
