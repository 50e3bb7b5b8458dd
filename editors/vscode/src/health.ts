import type { Status } from "./protocol";
import { count, sentence } from "./text";

/** The server's own status, or the reason why there is none. */
export type Health =
  Status | { state: "starting" | "missing" | "installing" } | { state: "stopped"; message: string };

export interface HealthView {
  icon: string;
  /** A word or two for the status bar. */
  brief: string;
  detail: string;
  severity?: "warning" | "error";
}

export function describeHealth(health: Health): HealthView {
  const busy = "sync~spin";
  switch (health.state) {
    case "starting":
      return { icon: busy, brief: "", detail: "Starting the server" };
    case "installing":
      return { icon: busy, brief: "setting up", detail: "Setting up the server" };
    case "missing":
      return {
        icon: "warning",
        brief: "not set up",
        detail: "The server is not set up",
        severity: "warning",
      };
    case "files":
      return { icon: busy, brief: `reading ${percent(health)}`, detail: `Reading files: ${percent(health)}` };
    case "vectors":
      return {
        icon: busy,
        brief: `indexing ${percent(health)}`,
        detail: `Building vectors: ${percent(health)}`,
      };
    case "ready":
      return health.total === 0
        ? { icon: "info", brief: "no Java", detail: "Found no Java declarations in the workspace" }
        : { icon: "search", brief: "", detail: `${count(health.total, "declaration")} indexed` };
    case "error":
    case "stopped":
      return { icon: "error", brief: health.state, detail: sentence(health.message), severity: "error" };
  }
}

function percent({ done, total }: Status): string {
  return `${Math.floor((100 * done) / Math.max(total, 1))}%`;
}
