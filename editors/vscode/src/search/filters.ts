/** The filter buttons only edit the query, so the text always says what is searched. */
import type { Question, Scope } from "../protocol";

const SCOPES: Scope[] = ["workspace", "libraries", "all"];
// A quoted phrase is one token, as on the server: a filter inside it is no filter.
const TOKEN = /(?:"[^"]*"|\S)+/g;
const FILTER = /^-?(path|kind|tests?|scope|lang):\S/i;
const RELATION = /^(callers|callees|implementations):\S/i;
const LOG_FIELD = /^[a-z]+:(?!:|\/\/)\S/i;

export function hasFilter(query: string, filter: string): boolean {
  return tokens(query).some(({ text, isFilter }) => isFilter && text.toLowerCase() === filter.toLowerCase());
}

/**
 * Adds a filter in place of others of its name, or removes it.
 * It goes first, so that typing can go on, and so that it does not stand among the fields of a pasted log.
 */
export function toggleFilter(query: string, filter: string): string {
  const rest = tokens(query)
    .filter(({ text, isFilter }) => !(isFilter && nameOf(text) === nameOf(filter)))
    .map(({ text }) => text);
  const toggled = (hasFilter(query, filter) ? rest : [filter, ...rest]).join(" ");
  return toggled && (/\s$/.test(query) || !hasWords(toggled)) ? `${toggled} ` : toggled;
}

/** A recent query, with the filters that stand in the box in place of its own of the same names. */
export function withFiltersOf(box: string, query: string): string {
  const filters = tokens(box).flatMap(({ text, isFilter }) => (isFilter ? [text] : []));
  const names = filters.map(nameOf);
  const rest = tokens(query).filter(({ text, isFilter }) => !(isFilter && names.includes(nameOf(text))));
  return filters.length > 0 ? [...filters, ...rest.map(({ text }) => text)].join(" ") : query;
}

/** `callers:Class.method` and its like count as words: they ask something by themselves. */
export function hasWords(query: string): boolean {
  return tokens(query).some(({ isFilter }) => !isFilter);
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

function nameOf(filter: string): string {
  return filter.slice(0, filter.indexOf(":")).toLowerCase();
}

/** As on the server, what looks like a filter is text inside a log line, which has other `name:value` fields. */
function tokens(query: string): { text: string; isFilter: boolean }[] {
  const texts: string[] = query.match(TOKEN) ?? [];
  const isWord = (text: string) => !FILTER.test(text) && !RELATION.test(text);
  const isLog = texts.some((text) => isWord(text) && LOG_FIELD.test(text));
  const [first, last] = [texts.findIndex(isWord), texts.findLastIndex(isWord)];
  return texts.map((text, index) => ({
    text,
    isFilter: FILTER.test(text) && !(isLog && first < index && index < last),
  }));
}
