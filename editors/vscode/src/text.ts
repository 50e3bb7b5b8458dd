const ZERO_WIDTH_SPACE = "\u200b";

/** Keeps text from turning into an icon, `$(name)`, or a link, `[name](target)`, where VS Code shows it. */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function clipped(text: string, length: number): string {
  // The cut must not halve an emoji.
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, "")}…` : text;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The server's messages start in lower case, to follow the name of the command. */
export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
