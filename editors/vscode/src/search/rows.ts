/** What the picker lists: results, recent queries, or a notice. */
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Result } from "../protocol";
import { clipped, oneLine, plain } from "../text";
import { hasGraph, kindIcon, place } from "./labels";
import { besideTheName, briefWhy, fullName, withFacts } from "./wording";

export interface Row extends vscode.QuickPickItem {
  result?: Result;
  query?: string;
  command?: string;
}

const MAX_LABEL = 200;

export const SHOW_GRAPH = {
  iconPath: new vscode.ThemeIcon("type-hierarchy"),
  tooltip: "Show Concept Graph",
};
const OPEN_TO_SIDE = { iconPath: new vscode.ThemeIcon("split-horizontal"), tooltip: "Open to the Side" };
const FORGET = { iconPath: new vscode.ThemeIcon("close"), tooltip: "Remove from Recent Queries" };

/** A QuickPick moves labels that match the query to the top, and only a proposed API turns that off. */
export function turnOffSorting(picker: object): boolean {
  try {
    return "sortByLabel" in picker && Reflect.set(picker, "sortByLabel", false);
  } catch {
    return false;
  }
}

/** Where sorting stays on, the label is the rank, which no sentence matches. */
export function resultRows(results: Result[], sortingIsOff: boolean): Row[] {
  return results.map((result, index) => {
    const [name, where] = [plain(fullName(result)), place(result, "short")];
    const beside = plain(besideTheName(result, results, where));
    return {
      label: sortingIsOff ? name : `${index + 1}`,
      iconPath: kindIcon(result),
      description: sortingIsOff ? beside : `${name}  ${beside}`,
      // The place goes last, since it mostly repeats the name of the class.
      detail: plain(withFacts(briefWhy(result), where)),
      buttons: hasGraph(result) ? [SHOW_GRAPH, OPEN_TO_SIDE] : [OPEN_TO_SIDE],
      alwaysShow: true,
      result,
    };
  });
}

/** Whether two rows, of answers that may differ in their reasons, lead to one place. */
export function isSameResult({ result: a }: Row, { result: b }: Row): boolean {
  return !!a && !!b && a.uri === b.uri && isDeepStrictEqual(a.selectionRange, b.selectionRange);
}

export function historyRows(queries: string[]): Row[] {
  const iconPath = new vscode.ThemeIcon("history");
  return queries.map((query) => ({
    label: plain(clipped(query, MAX_LABEL)),
    iconPath,
    buttons: [FORGET],
    alwaysShow: true,
    query,
  }));
}

export function noticeRow(icon: string, text: string, action?: { title: string; command: string }): Row {
  return {
    label: plain(oneLine(text)),
    detail: action && `Press Enter to ${action.title}`,
    iconPath: new vscode.ThemeIcon(icon),
    alwaysShow: true,
    command: action?.command,
  };
}
