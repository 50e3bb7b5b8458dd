const SOURCE_ROOT = /^(.*?\/)??src\/([^/]+)\/(?:java|kotlin)\/(.*)$/;

/** Leaves room beside a path. It keeps the module, a source set other than `main`, the last folder and the file. */
export function shortPath(path: string): string {
  const [, module = "", sourceSet, inRoot] = SOURCE_ROOT.exec(path) ?? [];
  if (inRoot !== undefined)
    return `${module}${sourceSet === "main" ? "" : `${sourceSet ?? ""}/`}…/${folderAndFile(inRoot)}`;
  const [first = "", ...rest] = path.split("/");
  return rest.length > 3 ? `${first}/…/${folderAndFile(path)}` : path;
}

/** Enough to tell `util/List.java` from `awt/List.java`. */
export function folderAndFile(path: string): string {
  return path.split("/").slice(-2).join("/");
}

/** Drops the group from `group:artifact:version`. */
export function shortArtifact(name: string): string {
  return name.replace(/^[^:]+:(?=[^:]+:)/, "");
}
