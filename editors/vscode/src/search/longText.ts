import { count } from "../text";

// VS Code makes a regular expression of the box's text, and the list stops working when that is too large.
const MAX_IN_BOX = 10_000;

export function fitsInBox(text: string): boolean {
  return text.length <= MAX_IN_BOX;
}

/** Holds text that is too long for the box, where a few words stand in for it. */
export class LongText {
  private held?: { standIn: string; text: string };

  shorten(text: string): string {
    if (fitsInBox(text)) return text;
    this.held = { standIn: `[${count(text.length, "character")}]`, text };
    return this.held.standIn;
  }

  expand(shown: string): string {
    const { held } = this;
    // A function, because `$` has a meaning in a replacement string.
    return held ? shown.replace(held.standIn, () => held.text) : shown;
  }
}
