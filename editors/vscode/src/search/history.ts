import type { Memento } from "vscode";
import { fitsInBox } from "./longText";

const KEY = "recentQueries";
const LIMIT = 30;

/** The queries that led somewhere, newest first. */
export class History {
  constructor(private readonly store: Memento) {}

  get queries(): string[] {
    return this.store.get<string[]>(KEY, []);
  }

  async add(query: string): Promise<void> {
    if (!fitsInBox(query)) return;
    await this.store.update(KEY, [...new Set([query.trim(), ...this.queries])].slice(0, LIMIT));
  }

  async remove(query: string): Promise<void> {
    await this.store.update(
      KEY,
      this.queries.filter((other) => other !== query),
    );
  }

  async clear(): Promise<void> {
    await this.store.update(KEY, undefined);
  }
}
