/** The filter buttons only edit the query, so the text always says what is searched. */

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
  return tokens(query).some((token) => !/^-?(path|kind|tests?):/i.test(token));
}

/** For a folder given from the workspace's root, with `/`. */
export function folderFilter(folder: string): string {
  return /\s/.test(folder) ? `path:"/${folder}/"` : `path:/${folder}/`;
}

function tokens(query: string): string[] {
  return query.match(TOKEN) ?? [];
}
