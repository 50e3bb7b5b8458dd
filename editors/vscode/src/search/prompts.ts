/** What the picker asks the server: a typed query, or for code like the cursor's. */
import type * as vscode from "vscode";
import type { Question, SimilarQuestion } from "../protocol";
import { oneLine } from "../text";
import { filterButtons, type PromptButton, scopeButton } from "./buttons";
import { hasWords, scopeIn, withScope } from "./filters";
import { LongText } from "./longText";

export interface Prompt {
  readonly placeholder: string;
  readonly firstText: string;
  /** The text is then no part of the question: it narrows the list. */
  readonly narrows: boolean;
  /** There may be nothing to ask yet. */
  question(text: string): Question | undefined;
  buttons(text: string): PromptButton[];
}

export function queryPrompt(editor: vscode.TextEditor | undefined, start?: string): Prompt {
  const long = new LongText();
  return {
    placeholder: "Describe the code you are looking for",
    // The box would drop line breaks, and so join the words around them.
    firstText: long.shorten(oneLine(start ?? editor?.document.getText(editor.selection) ?? "")),
    narrows: false,
    question: (text) => (hasWords(text) ? { query: long.expand(text).trim() } : undefined),
    buttons: (text) => [scopeButton(scopeIn(text), withScope), ...filterButtons(text, editor?.document.uri)],
  };
}

export function similarPrompt({ uri, range }: SimilarQuestion): Prompt {
  let question: SimilarQuestion = { uri, range };
  return {
    placeholder: "Type to narrow the list",
    firstText: "",
    narrows: true,
    question: () => question,
    buttons: () => [
      scopeButton(question.scope, (text, scope) => {
        question = { uri, range, scope };
        return text;
      }),
    ],
  };
}
