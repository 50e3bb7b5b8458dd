/** The documents that the server reads. Kotlin goes by file name: VS Code has no language id for it without an extension. */
export const SOURCES = [{ language: "java" }, { pattern: "**/*.kt" }];
