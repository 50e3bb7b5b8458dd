import type { Status } from "./protocol";
import { count, sentence } from "./text";

const BUSY = "sync~spin";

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
  switch (health.state) {
    case "starting":
      return { icon: BUSY, brief: "", detail: "Starting the server" };
    case "installing":
      return { icon: BUSY, brief: "setting up", detail: "Setting up the server" };
    case "missing":
      return {
        icon: "warning",
        brief: "not set up",
        detail: "The server is not set up",
        severity: "warning",
      };
    case "files":
      return health.libraries
        ? progress(health, "reading libraries", "Reading libraries")
        : progress(health, "reading", "Reading files");
    case "vectors":
      return health.libraries
        ? progress(health, "indexing libraries", "Building library vectors")
        : progress(health, "indexing", "Building vectors");
    case "ready":
      return health.total === 0
        ? {
            icon: "info",
            brief: "no Java or Kotlin",
            detail: "Found no Java or Kotlin declarations in the workspace",
          }
        : { icon: "search", brief: "", detail: `${count(health.total, "declaration")} indexed` };
    case "error":
    case "stopped":
      return { icon: "error", brief: health.state, detail: sentence(health.message), severity: "error" };
  }
}

function progress({ done, total }: Status, brief: string, detail: string): HealthView {
  const percent = `${Math.floor((100 * done) / Math.max(total, 1))}%`;
  return { icon: BUSY, brief: `${brief} ${percent}`, detail: `${detail}: ${percent}` };
}
