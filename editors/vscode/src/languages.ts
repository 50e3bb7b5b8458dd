/** The code that the server reads. Kotlin goes by file name: VS Code has no language id for it without an extension. */
export const SOURCES = [{ language: "java" }, { pattern: "**/*.kt" }];

/** Those that the server is told about: files, and new documents that have none yet. */
export const SOURCE_DOCUMENTS = [
  ...SOURCES.flatMap((source) => ["file", "untitled"].map((scheme) => ({ ...source, scheme }))),
  { language: "kotlin", scheme: "untitled" },
];

/** Files that may hold texts, keys or SQL. The server ignores those that it does not index. */
export const RESOURCES = [{ pattern: "**/*.{properties,xml,yml,yaml}" }];
