/** The filter buttons only edit the query, so the text always says what is searched. */
import type { Question, Scope } from "../protocol";

const SCOPES: Scope[] = ["workspace", "libraries", "all"];
// A quoted phrase is one token, as on the server: a filter inside it is no filter.
const TOKEN = /(?:"[^"]*"|\S)+/g;

export function hasFilter(query: string, filter: string): boolean {
  return tokens(query).some((token) => token.toLowerCase() === filter.toLowerCase());
}

/** Adds a filter in place of others of its name, or removes it. It goes first, so that typing can go on. */
export function toggleFilter(query: string, filter: string): string {
  const name = filter.slice(0, filter.indexOf(":") + 1);
  const rest = tokens(query).filter((token) => !token.toLowerCase().startsWith(name));
  const toggled = (hasFilter(query, filter) ? rest : [filter, ...rest]).join(" ");
  return toggled && (/\s$/.test(query) || !hasWords(toggled)) ? `${toggled} ` : toggled;
}

export function hasWords(query: string): boolean {
  return tokens(query).some((token) => !/^-?(path|kind|tests?|scope|lang):/i.test(token));
}

export function scopeIn(query: string): Scope | undefined {
  return SCOPES.find((scope) => hasFilter(query, `scope:${scope}`));
}

export function scopeOf(question: Question): Scope | undefined {
  return "query" in question ? scopeIn(question.query) : question.scope;
}

/** Changes a query's scope to another one, or to none. */
export function withScope(query: string, scope: Scope | undefined): string {
  const toggled = scope ?? scopeIn(query);
  return toggled ? toggleFilter(query, `scope:${toggled}`) : query;
}

/** For an absolute folder, written with `/`. */
export function folderFilter(folder: string): string {
  return /\s/.test(folder) ? `path:"${folder}/"` : `path:${folder}/`;
}

function tokens(query: string): string[] {
  return query.match(TOKEN) ?? [];
}
