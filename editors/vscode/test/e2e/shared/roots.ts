/** A workspace of two folders with the same layout, one of them opened through a link. */
import assert from "node:assert/strict";
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { REDIRECTS } from "../../support/queries";
import { copyFixture, scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const NET = "src/main/java/shop/net";

const { home } = editor.host;

newWindow("two roots", () => {
  const shop = copyFixture(editor, "my shop");
  writeFileSync(`${shop}/${NET}/Mirror.java`, "class Mirror { void followMirrorRedirects() {} }\n");
  // A module of the same root whose folder ends alike.
  cpSync(`${shop}/${NET}/Fetcher.java`, `${shop}/module/${NET}/Fetcher.java`);
  symlinkSync(shop, `${home}/linked`);
  const folders = [{ path: `${home}/linked` }, { path: copyFixture(editor, "outlet") }];
  writeFileSync(`${home}/both.code-workspace`, JSON.stringify({ folders }));
  return { folder: `${home}/both.code-workspace` };
});

scenario(editor, "Only This File's Folder leaves out other folders with the same relative path", async () => {
  const copies = async () =>
    (await editor.labels()).filter((label) => label === "Fetcher.followRedirects").length;
  await editor.openFile("Mirror.java");
  await editor.search(REDIRECTS, "Fetcher.followRedirects");
  assert.equal(await copies(), 3);
  // Only the place tells the copies apart, so it comes first.
  const places = await editor.rows
    .filter({ hasText: /^\s*Fetcher\.followRedirects/ })
    .locator(".label-description")
    .allInnerTexts();
  assert.deepEqual(places.map((place) => place.split("/…")[0]).sort(), ["linked", "linked/module", "outlet"]);
  await editor.page.getByLabel("Only This File's Folder").click();
  await until(async () => assert.equal(await copies(), 1));
  for (const row of await editor.rows.allInnerTexts()) assert.match(row, /linked\/…\/net\//);
  await editor.page.getByLabel("Turn Off: Only This File's Folder").click();
  await until(async () => assert.equal(await copies(), 3));
  await editor.closePicker();
});
