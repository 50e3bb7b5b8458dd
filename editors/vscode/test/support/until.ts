import { setTimeout as delay } from "node:timers/promises";

export const TIMEOUT_MS = 90_000;

/** Repeats a check until it stops throwing. */
export async function until<T>(check: () => Promise<T> | T, timeout = TIMEOUT_MS): Promise<T> {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await delay(150);
    }
  }
}
