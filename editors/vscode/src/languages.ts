/** The code that the server reads. Kotlin goes by file name: VS Code has no language id for it without an extension. */
export const SOURCES = [{ language: "java" }, { pattern: "**/*.kt" }];

/** Files that may hold texts, keys or SQL. The server ignores those that it does not index. */
export const RESOURCES = [{ pattern: "**/*.{properties,xml,yml,yaml}" }];
