const MAX_RESTARTS = 3;
const WINDOW_MS = 3 * 60 * 1000;

/** Tells a rare crash, which is worth a restart, from a crash loop. */
export class Crashes {
  private times: number[] = [];

  allowRestart(now = Date.now()): boolean {
    this.times = [...this.times.filter((time) => now - time < WINDOW_MS), now];
    return this.times.length <= MAX_RESTARTS;
  }
}
