/** What the picker says besides results: why there are none, the answer's note, and how far indexing is. */
import * as vscode from "vscode";
import { describeHealth, type Health } from "../health";
import type { Answer, Question } from "../protocol";
import { serverSettings } from "../settings";
import { oneLine, plain, sentence } from "../text";
import { scopeOf } from "./filters";
import { similarTo } from "./labels";
import { noticeRow, type Row } from "./rows";

const SHOW_LIBRARIES = "conceptSearch.showLibraries";

export function titleFor(health: Health, question?: Question, answer?: Answer): string {
  const similar = question && "uri" in question && plain(sentence(similarTo(question, answer)));
  // Libraries that are indexed meanwhile change nothing in a search of the workspace.
  const indexing =
    (health.state === "files" || health.state === "vectors") &&
    (!health.libraries || answer?.complete === false);
  if (!indexing) return similar || "Concept Search";
  const { detail } = describeHealth(health);
  if (similar) return `${similar}. ${detail}`;
  return answer?.early === false ? detail : `${detail}. Results will improve.`;
}

export function emptyRow(question: Question, { complete, early, filesTotal }: Answer): Row {
  if (early ?? !complete) return noticeRow("sync", "Nothing yet: still indexing");
  if (filesTotal > 0) return noticeRow("info", "No results");
  if (scopeOf(question) === "libraries") return librariesRow("Found no library sources");
  if (!vscode.workspace.workspaceFolders) return noticeRow("info", "Open a folder to search it");
  return noticeRow("info", "Found no Java or Kotlin files in the workspace");
}

/** Puts an answer's doubt and note under the box. Older versions of VS Code have no place there, and get rows. */
export function withNotes(picker: object, rows: Row[], answer?: Answer, question?: Question): Row[] {
  const doubt = answer?.doubt && answer.results.length > 0 ? `${sentence(oneLine(answer.doubt))}.` : "";
  const nearest = doubt && `${doubt} These are the nearest.`;
  const note = sentence(oneLine(answer?.note ?? ""));
  // Other notes are about the query, such as a filter that was taken for text.
  const hasLibraries = note !== "" && question !== undefined && searchesLibraries(question);
  if (!("prompt" in picker)) {
    // A separator, so that Enter still takes the first result.
    const above = doubt ? [{ label: plain(doubt), kind: vscode.QuickPickItemKind.Separator }] : [];
    return [
      ...above,
      ...rows,
      ...(note ? [hasLibraries ? librariesRow(note) : noticeRow("info", note)] : []),
    ];
  }
  const link = hasLibraries ? ` [Show Libraries](command:${SHOW_LIBRARIES})` : "";
  const prompt = plain(`${nearest} ${note}`.trim()) + link || undefined;
  if (picker.prompt !== prompt) picker.prompt = prompt;
  return rows;
}

export function problemRow(health: Health): Row | undefined {
  const { detail } = describeHealth(health);
  switch (health.state) {
    case "missing":
      return noticeRow("warning", detail, { title: "set it up", command: "conceptSearch.setUpServer" });
    case "stopped":
      return noticeRow("error", detail, {
        title: "restart the server",
        command: "conceptSearch.restartServer",
      });
    case "error":
      return noticeRow("error", detail, { title: "open the log", command: "conceptSearch.showLog" });
    case "starting":
    case "installing":
      return noticeRow("sync", detail);
    default:
      return undefined;
  }
}

function searchesLibraries(question: Question): boolean {
  const scope = scopeOf(question);
  return scope ? scope !== "workspace" : serverSettings().libraries.length > 0;
}

function librariesRow(text: string): Row {
  return noticeRow("info", text, { title: "list the libraries", command: SHOW_LIBRARIES });
}
