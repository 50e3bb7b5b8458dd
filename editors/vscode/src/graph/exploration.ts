import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { documentOf, fileBehind } from "../libraries/files";
import type { Direction, Match, Position, Range, WorkspaceNode } from "../protocol";
import type { Server } from "../server/server";
import { Snapshots } from "../snapshots";
import type { GraphMessage, NodePath } from "./messages";

export interface Target {
  document: vscode.Uri;
  range: Range;
}

/** One method's two graphs, with all that has been expanded so far. */
export class Exploration {
  /** For each node, its file as it was when the node arrived. */
  private readonly snapshots = new WeakMap<WorkspaceNode, Snapshots>();
  private readonly own: Snapshots;

  private constructor(
    private readonly server: Server,
    private readonly document: vscode.Uri,
    private readonly position: Position,
    readonly message: GraphMessage,
  ) {
    this.own = new Snapshots([document]);
    this.rememberMethod();
  }

  /** Gives nothing outside a method. */
  static async at(
    server: Server,
    document: vscode.Uri,
    position: Position,
    { why = "", match }: { why?: string; match?: Match } = {},
  ): Promise<Exploration | undefined> {
    const file = fileBehind(document);
    const identifiers = await server.graph(file, position.line, match);
    if (!identifiers) return undefined;
    const workspace = await server.workspaceGraph(file, position);
    return new Exploration(server, document, position, { id: randomUUID(), workspace, identifiers, why });
  }

  /** For a graph that was asked for before every file had been read. */
  async reload(): Promise<void> {
    const { start } = await this.own.rangeNow(this.document, { start: this.position, end: this.position });
    this.message.workspace = await this.server.workspaceGraph(fileBehind(this.document), start);
    this.message.id = randomUUID();
    this.rememberMethod();
  }

  async expand(path: NodePath): Promise<void> {
    const node = this.nodeAt(path);
    if (node) await this.loadNeighbours(node, path.direction);
  }

  async identifier(index: number): Promise<Target | undefined> {
    const node = this.message.identifiers.nodes[index];
    return node && { document: this.document, range: await this.own.rangeNow(this.document, node.range) };
  }

  /** A caller's `range` is its call, and its `selectionRange` its name. */
  async target(path: NodePath, part: "range" | "selectionRange"): Promise<Target | undefined> {
    const node = this.nodeAt(path);
    return node && this.targetOf(node, part);
  }

  private async loadNeighbours(node: WorkspaceNode, direction: Direction): Promise<void> {
    const name = await this.targetOf(node, "selectionRange");
    if (!name || node[direction]) return;
    const { method } = await this.server.workspaceGraph(
      fileBehind(name.document),
      name.range.start,
      direction,
    );
    const neighbours = method?.[direction] ?? [];
    this.remember(neighbours);
    // An interface with one implementation would cost a click and tell nothing.
    const [only] = neighbours;
    if (neighbours.length === 1 && only?.kind === "implementation")
      await this.loadNeighbours(only, direction);
    node[direction] = neighbours;
  }

  private async targetOf(node: WorkspaceNode, part: "range" | "selectionRange"): Promise<Target | undefined> {
    const [document, then] = [documentOf(node), node[part]];
    const range = then && (await this.snapshots.get(node)?.rangeNow(document, then));
    return range ? { document, range } : undefined;
  }

  private nodeAt({ direction, steps }: NodePath): WorkspaceNode | undefined {
    const method = this.message.workspace.method ?? undefined;
    return steps.reduce((node, step) => node?.[direction]?.[step], method);
  }

  private rememberMethod(): void {
    const { method } = this.message.workspace;
    if (method) this.remember([method, ...(method.incoming ?? []), ...(method.outgoing ?? [])]);
  }

  private remember(nodes: WorkspaceNode[]): void {
    const snapshots = new Snapshots(nodes.map(documentOf));
    for (const node of nodes) this.snapshots.set(node, snapshots);
  }
}
