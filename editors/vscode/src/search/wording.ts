/** Which of a result's facts a row of the picker has room for. */
import type { Result } from "../protocol";
import { oneLine } from "../text";

export function fullName({ container, name }: Result): string {
  return container ? `${container}.${name}` : name;
}

/** Empty on the line of the name, where the signature says as much. */
export function matchedLine({ matchRange, matchText, selectionRange }: Result): string {
  return matchRange?.start.line === selectionRange.start.line ? "" : (matchText ?? "");
}

export function inARow(...facts: (string | null)[]): string {
  return oneLine(facts.filter(Boolean).join(" · "));
}

export function withFacts(text: string, ...facts: (string | null)[]): string {
  return [text, inARow(...facts)].filter(Boolean).join(" — ");
}

/** What stands beside the name. It begins with what tells the result from others of that name. */
export function besideTheName(result: Result, listed: Result[], place: string): string {
  const namesakes = listed.filter((other) => other !== result && fullName(other) === fullName(result));
  const isElsewhereToo = namesakes.some((other) => other.uri !== result.uri);
  const isOverloaded = namesakes.some((other) => other.uri === result.uri);
  const rest = afterTheName(result);
  const content = matchedLine(result) || result.summary;
  return inARow(
    isElsewhereToo ? place : "",
    isOverloaded ? rest : "",
    result.route,
    content || (isOverloaded ? "" : rest),
  );
}

/** Reasons that quote nothing, such as "close in meaning", hold for most rows. They come last, and give way. */
export function briefWhy({ why, reasons }: Result): string {
  const vague = reasons.filter((reason) => !reason.text).length;
  return vague === 0 || vague === reasons.length ? why : why.split(" · ").slice(0, -vague).join(" · ");
}

/** The results that have every word of the text. */
export function narrowed(results: Result[], text: string): Result[] {
  const words = text.toLowerCase().split(/\s+/);
  return results.filter((result) => {
    const { signature, summary, route, why, library, uri } = result;
    const file = uri.slice(uri.lastIndexOf("/") + 1);
    const facts = inARow(
      fullName(result),
      signature,
      summary,
      route,
      matchedLine(result),
      why,
      library,
      file,
    );
    return words.every((word) => facts.toLowerCase().includes(word));
  });
}

/** A method's parameters, a type's supertypes, or a field's value. */
function afterTheName({ signature, name }: Result): string {
  const escaped = name.replace(
    /[^\p{L}\p{N}]/gu,
    (sign) => `\\u{${sign.codePointAt(0)?.toString(16) ?? ""}}`,
  );
  const word = `(?<![\\w$@.])${escaped}(?![\\w$])\`?`;
  const found = new RegExp(`${word}(?=\\()`, "u").exec(signature) ?? new RegExp(word, "u").exec(signature);
  return found ? signature.slice(found.index + found[0].length).trim() : signature;
}
