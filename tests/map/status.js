// Whether the page is live, and what it says when it is not.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { eventually, open } from "./browser.js";
import { block, level, proxy, serve, TOWN } from "./daemon.js";

const walled = (x) => block([-20, -1, -20], [20, 0, 20]) + block([x, 0, -9], [x + 0.1, 3, 9]);

async function showsNothingOld(map, notice) {
  await map.says("#notice", notice);
  assert.doesNotMatch(await map.text("#status"), /^Live/);
  for (const selector of ["#counts", "#suspects", "#state", "#history"]) assert.equal(await map.text(selector), "", selector);
  assert.equal(await map.page.$eval("#suspects", ({ dataset }) => dataset.empty), "Not known");
}

test("a reloaded level with the same bounds gets its new plan", async (t) => {
  const file = level(walled(-5));
  const { url, ask, get } = await serve(t, [file]);
  const map = await open(t, url);
  const at = await map.fit(await get("map/plan"));
  await map.shows([at(-4.95, 0), at(5.05, 0)], ["wall", "floor"]);
  level(walled(5), dirname(file));
  await ask("v1/worlds/demo", "PUT");
  await map.shows([at(-4.95, 0), at(5.05, 0)], ["floor", "wall"]);
});

test("a stopped daemon, a lost one, one with no worlds and a new token each get a message", async (t) => {
  const file = level(walled(5));
  const first = await serve(t, [file]);
  await first.call("body.spawn", { id: 7, position: [0, 0, 0] });
  const link = await proxy(t, first.url);
  const map = await open(t, `${link.url}?world=demo&body=7`);
  await map.says("#state", /Position/);
  first.signal("SIGSTOP");
  await showsNothingOld(map, /not answering/);
  first.signal("SIGCONT");
  await map.says("#status", /^Live/);
  await first.stop();
  await showsNothingOld(map, /not answering/);
  link.target = (await serve(t, [])).url;
  await showsNothingOld(map, /has been removed.*no worlds/);

  link.target = (await serve(t, [file], "the-right-admin-token")).url;
  await showsNothingOld(map, /needs its admin token/);
  await map.page.keyboard.type("wrong\n");
  await showsNothingOld(map, /refused that token/);
  await map.page.keyboard.type("the-right-admin-token\n");
  await map.says("#counts", /Bodies 0/);
});

test("a link to a world that doesn't exist shows no other", async (t) => {
  const { url } = await serve(t, [level(walled(5))]);
  const map = await open(t, `${url}?world=atlantis`);
  await showsNothingOld(map, /no world named “atlantis”/);
  await eventually(async () => assert.deepEqual(await map.page.select("#world", "demo"), ["demo"]));
  await map.says("#status", /^Live/);
});

for (const browser of ["chrome", "firefox"])
  test(`${browser} shows a cheat over a slow link, through a proxy under a path`, async (t) => {
    const { url, call, get } = await serve(t, [TOWN], "the-right-admin-token");
    await call("body.spawn", { id: 7, position: [22, 3, 11] });
    await call("move", { rows: [[7, 1, 0, 50, 22, 9, 11]] });
    const link = await proxy(t, url, { delayMs: 300, bytesPerSecond: 50000 });
    const map = await open(t, `${link.url}?world=demo&body=7`, browser);
    await map.says("#login", /Admin token/);
    await map.page.type("#token", "the-right-admin-token\n");
    await map.says("#corrections", /Claimed a move of 6\.00 m/);
    await eventually(async () => assert.deepEqual([await map.storey(), (await map.rightward(24)).at(-1)], [1, "room"]));
    const at = await map.fit(await get("map/plan"));
    await map.page.focus("canvas");
    await map.page.keyboard.press("PageDown");
    await map.shows([at(0, -30), at(32, 12)], ["floor", "room"]);
    assert.deepEqual(link.strays.filter((path) => path !== "/favicon.ico"), []);
  });
