import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import type { Editor } from "./editor";
import { until } from "./until";

/** By its kind and title, such as `caller Shelf.take`. */
export function node(editor: Editor, name: string): Locator {
  return editor.graph.getByRole("button", { name, exact: true });
}

export async function showIdentifiers(editor: Editor): Promise<void> {
  await editor.graph.locator(".node").first().waitFor();
  await node(editor, "Identifiers").click();
  await editor.graph.locator("g.node").first().waitFor();
}

/** No text is under 11 px, and both ends of each edge are in view. Unless it `scrolls`, nothing is out of view. */
export async function expectReadable(editor: Editor, { scrolls = false } = {}): Promise<void> {
  await until(async () => {
    const seen = await editor.graph.locator("#canvas").evaluate((canvas) => {
      const view = canvas.getBoundingClientRect();
      const fontSizes = [...document.querySelectorAll("body *")]
        .filter(
          (each) => each.childElementCount === 0 && each.textContent && each.getClientRects().length > 0,
        )
        .map((each) => {
          const scale = each instanceof SVGTextElement ? (each.getScreenCTM()?.a ?? 0) : 1;
          return Math.round(10 * scale * parseFloat(getComputedStyle(each).fontSize)) / 10;
        });
      const paths = [...canvas.querySelectorAll<SVGPathElement>(".edge path")];
      const ends = paths
        .filter((path) => path.getClientRects().length > 0)
        .flatMap((path) =>
          [0, path.getTotalLength()].map((at) =>
            DOMPoint.fromPoint(path.getPointAtLength(at)).matrixTransform(path.getScreenCTM() ?? undefined),
          ),
        );
      // A node counts as in view while a part of it is cut off.
      const slack =
        canvas.scrollWidth > canvas.clientWidth || canvas.scrollHeight > canvas.clientHeight ? 80 : 0;
      return {
        smallest: Math.min(...fontSizes),
        edges: ends.length / 2,
        hidden: paths.length - ends.length / 2,
        overflows: slack > 0,
        outside: ends.filter(
          ({ x, y }) =>
            x < view.left - slack ||
            x > view.right + slack ||
            y < view.top - slack ||
            y > view.bottom + slack,
        ).length,
      };
    });
    assert.ok(seen.smallest >= 11, `text of ${seen.smallest} px`);
    assert.equal(seen.outside, 0);
    assert.equal(seen.overflows, scrolls);
    if (!scrolls) assert.deepEqual([seen.edges > 0, seen.hidden], [true, 0]);
  });
}
