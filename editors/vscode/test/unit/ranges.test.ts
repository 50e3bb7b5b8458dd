import assert from "node:assert/strict";
import { test } from "node:test";
import type { Range } from "../../src/protocol";
import { relocated } from "../../src/ranges";

/** A text without its marks, and the range between « and ». */
function unmark(marked: string): [string, Range] {
  const position = (prefix: string) => {
    const lines = prefix.replace("«", "").split(/\r?\n/);
    return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
  };
  const at = (mark: string) => position(marked.slice(0, marked.indexOf(mark)));
  return [marked.replace(/[«»]/g, ""), { start: at("«"), end: at("»") }];
}

function assertMoves(from: string, to: string): void {
  const [[before, range], [after, expected]] = [unmark(from), unmark(to)];
  assert.deepEqual(relocated(range, before, after), expected);
}

const PAY = "  void «pay»(int a) {\n    log(a);\n  }\n";
const SHIP = "  int ship() {\n    pay(1);\n    pay(2);\n    return 0;\n  }\n";
const inClass = (...members: string[]) => `class A {\n${members.join("")}}\n`;

const CASES: Record<string, string> = {
  "changes above and below": `// one\n${inClass(PAY, SHIP)}// two\n`,
  "a new modifier": inClass(PAY.replace("void", "/* 🙂 */ static void"), SHIP),
  "its line is split": inClass(PAY.replace("void ", "void\n      "), SHIP),
  "other indents and line endings": inClass(PAY, SHIP).replaceAll("  ", "\t").replaceAll("\n", "\r\n"),
  "an overload is put before it": inClass("  void pay(long a) {\n    log(a);\n  }\n", PAY, SHIP),
  "its method is moved": inClass(SHIP, PAY),
  "a rename": inClass(PAY, SHIP).replaceAll("pay", "settle"),
  "its deletion": inClass(SHIP.replace("int", "«»int")),
  "the file is emptied": "«»",
};

for (const [name, after] of Object.entries(CASES)) {
  test(`a name's range after ${name}`, () => assertMoves(inClass(PAY, SHIP), after));
}

test("of two equal lines, the right one is followed", () => {
  assertMoves("a();\nlog(x);\nb();\n«log»(x);\n", "c();\na();\nlog(x);\nb();\n«log»(x);\nd();\n");
});

test("a selection takes in what is added inside it, and a cursor stays a cursor", () => {
  assertMoves("a();\n«b();\nc();»\nd();", "\na();\n«b();\nx();\nc();»\nd();");
  assertMoves("a();\n«»b();", "x();\na();\n«»b();");
});

test("in a file rewritten beyond comparing, the line is kept and nothing is selected", () => {
  const lines = (word: string) => Array.from({ length: 1500 }, (_, index) => `${word}${index};\n`).join("");
  assertMoves(`a;\n«b»;\n${lines("old")}`, `c;\n«»d;\n${lines("new")}`);
});
