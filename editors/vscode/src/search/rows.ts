/** What the picker lists: results, recent queries, or a notice. */
import * as vscode from "vscode";
import type { Result } from "../protocol";
import { oneLine, plain } from "../text";
import { fullName, kindIcon, place } from "./labels";

export interface Row extends vscode.QuickPickItem {
  result?: Result;
  query?: string;
  command?: string;
}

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
    const name = plain(fullName(result));
    const signature = plain(oneLine(result.signature));
    return {
      label: sortingIsOff ? name : `${index + 1}`,
      iconPath: kindIcon(result),
      description: sortingIsOff ? signature : `${name}  ${signature}`,
      detail: plain(place(result)),

      buttons: [OPEN_TO_SIDE],
      alwaysShow: true,
      result,
    };
  });
}

export function historyRows(queries: string[]): Row[] {
  const iconPath = new vscode.ThemeIcon("history");
  return queries.map((query) => ({
    label: plain(query),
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
