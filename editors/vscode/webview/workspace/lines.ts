/** Which nodes of the workspace graph are shown. Each has a line, and control flows from top to bottom. */
import type { NodePath } from "../../src/graph/messages";
import type { Direction, WorkspaceNode } from "../../src/protocol";

export type Line = { key: string; path: NodePath; parent?: Line } & (
  { node: WorkspaceNode; isOpen: boolean } | { more: number; kind: string } | { note: string }
);

export interface Choices {
  /** By key, the nodes that the user has opened or closed, and the groups that are shown in full. */
  open: Map<string, boolean>;
  /** In lower case. */
  sought: string;
  /** The names of the calls that made the method a result. */
  matched: Set<string>;
}

// Of each kind, below a node that the user has expanded.
const NESTED_LIMIT = 8;
const MAX_LIMIT = 60;
const MESSAGES_A_CALL = 1 / 3;
const NOTHING: Record<Direction, string> = {
  incoming: "No callers were found",
  outgoing: "It reaches nothing else in the workspace",
};

/** As many of the method's own neighbours as `room` has lines for, and all that the user has asked for. */
export function linesOf(method: WorkspaceNode, choices: Choices, room: number): Line[] {
  // What the user opens takes no room from the rest, which would jump about.
  const untouched = { ...choices, open: new Map<string, boolean>(), sought: "" };
  let limit = MAX_LIMIT;
  while (limit > 1 && around(method, untouched, limit).length > room) limit--;
  return around(method, choices, limit);
}

export function isMatched({ kind, title }: WorkspaceNode, matched: Set<string>): boolean {
  return kind === "callee" && matched.has(title.replace(/.*[. ]/, ""));
}

function around(method: WorkspaceNode, choices: Choices, limit: number): Line[] {
  const root: Line = {
    key: "method",
    path: { direction: "outgoing", steps: [] },
    node: method,
    isOpen: true,
  };
  const side = (direction: Direction) => neighbours(method, root, { direction, steps: [] }, choices, limit);
  return [...side("incoming"), root, ...side("outgoing")];
}

function neighbours(
  node: WorkspaceNode,
  parent: Line,
  at: NodePath,
  choices: Choices,
  limit: number,
): Line[] {
  const { direction, steps } = at;
  const { open, sought, matched } = choices;
  const [all, prefix] = [node[direction], [direction, ...steps].join(".")];
  if (!all?.length) {
    const note = all ? NOTHING[direction] : "Looking…";
    return sought ? [] : [{ key: `${prefix}.note`, path: at, parent, note }];
  }
  return [...new Set(all.map((each) => each.kind))].flatMap((kind) => {
    const group = [...all.entries()].filter(
      ([, each]) => each.kind === kind && holds(each, direction, sought),
    );
    group.sort(([, a], [, b]) => Number(isMatched(b, matched)) - Number(isMatched(a, matched)));
    const key = `${prefix}.${kind}`;
    const share = kind === "message" ? Math.ceil(limit * MESSAGES_A_CALL) : limit;
    // A line that says "1 more" could as well show it.
    const listed = sought || open.get(key) || group.length <= share + 1 ? group : group.slice(0, share);
    const lines = listed.flatMap(([index, each]) => {
      const [path, key] = [{ direction, steps: [...steps, index] }, `${prefix}.${index}`];
      const isOpen = open.get(key) ?? each[direction] !== undefined;
      const line: Line = { key, path, parent, node: each, isOpen };
      const further = isOpen || sought ? neighbours(each, line, path, choices, NESTED_LIMIT) : [];
      return direction === "incoming" ? [...further, line] : [line, ...further];
    });
    const more = group.length - listed.length;
    return more > 0 ? [...lines, { key, path: at, parent, more, kind }] : lines;
  });
}

function holds(node: WorkspaceNode, direction: Direction, sought: string): boolean {
  return (
    `${node.title} ${node.detail}`.toLowerCase().includes(sought) ||
    (node[direction] ?? []).some((each) => holds(each, direction, sought))
  );
}
