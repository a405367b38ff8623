import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import { launch, serve } from "./daemon.js";

// Node.js 18 takes a .js file outside any package for CommonJS, so this one is imported as text.
const palette = readFileSync("server/admin/map/palette.js", "utf8");
const { COLOURS } = await import(`data:text/javascript,${encodeURIComponent(palette)}`);

const TOWN = "configs/demo.json";
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

async function open(t, url) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

// Waits until the canvas has pixels of a colour, and gives their middle.
async function seen(page, colour) {
  const found = await page.waitForFunction((wanted) => {
    const canvas = document.querySelector("canvas");
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [count, x, y] = [0, 0, 0];
    for (let i = 0; i < data.length / 4; i++)
      if ((data[4 * i] << 16 | data[4 * i + 1] << 8 | data[4 * i + 2]) === wanted)
        [count, x, y] = [count + 1, x + i % width, y + Math.floor(i / width)];
    return count > 0 && { count, x: Math.round(x / count), y: Math.round(y / count) };
  }, parseInt(colour.slice(1), 16), { polling: 50 });
  return found.jsonValue();
}

const BODY = "#2f6fd0";

test("the town draws, with its storeys, objects and vehicles", async (t) => {
  const { url, call } = await serve(t, [TOWN]);
  await call("vehicle.add", { id: 2, model: "ferry", position: [0, 0, 30] });
  await call("object.add", { id: 3, position: [0, 0, 0], shapes: [{ type: "cylinder", radius: 2, height: 1 }] });
  const page = await open(t, url);
  for (const name of ["ground", "room", "walkway", "object", "vehicle"])
    assert.ok((await seen(page, COLOURS[name])).count > 10, name);
  const ground = await page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  await page.selectOption("#storey", "1");
  await page.waitForFunction((old) => document.querySelector("canvas").toDataURL() !== old, ground);
});

test("stairs in a plain mesh don't merge its storeys", async (t) => {
  const slab = (x, width, y) => `v ${x} ${y} 0\nv ${x} ${y} 6\nv ${x + width} ${y} 6\nv ${x + width} ${y} 0\nf -4 -3 -2 -1\n`;
  const treads = Array.from({ length: 9 }, (_, i) => slab(10 + i / 2, 0.5, 0.3 * (i + 1)));
  const folder = mkdtempSync(`${tmpdir()}/footing-`);
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(`${folder}/house.obj`, [slab(0, 10, 0), ...treads, slab(0, 8, 3)].join(""));
  const page = await open(t, (await serve(t, [`${folder}/house.obj`])).url);
  await seen(page, COLOURS.ground);
  assert.deepEqual(await page.locator("#storey option").allTextContents(), ["1 up", "Ground"]);
});

test("a click on a body shows its correction", async (t) => {
  const { url, call } = await serve(t, [TOWN]);
  await call("body.spawn", { id: 7, position: [0, 0, 0] });
  const page = await open(t, url);
  await page.click("canvas", { position: await seen(page, BODY) });
  await page.getByRole("heading", { name: "Body 7" }).waitFor();
  await call("move", { rows: [[7, 1, 0, 50, 9, 0, 0]] });
  await page.getByText("claimed 9.00, 0.00, 0.00").waitFor();
  assert.ok((await seen(page, COLOURS.claimed)).x > (await seen(page, COLOURS.allowed)).x + 20);
});

test("a body is drawn at the same place whatever the wire's axes", async (t) => {
  const places = [];
  for (const [axes, position] of [["x,y,z", [4, 0, 16]], ["x,-z,y", [4, -16, 0]], ["-x,y,z", [-4, 0, 16]]]) {
    const { url, call } = await serve(t, [TOWN, "--axes", axes]);
    await call("body.spawn", { id: 7, position });
    const page = await open(t, url);
    places.push(await seen(page, BODY));
    await page.close();
  }
  assert.deepEqual(places, [places[0], places[0], places[0]]);
});

test("a name with markup stays text", async (t) => {
  const name = `<img src=x onerror="alert(1)"> & 'a/b?#%'\n`;
  const { url, call } = await serve(t, [TOWN]);
  await call("world.create", { world: null, name, from: "demo" });
  await call("body.spawn", { world: name, id: 7, position: [0, 0, 0] });
  const page = await open(t, `${url}?world=demo`);
  await page.selectOption("#world", { value: name });
  await seen(page, BODY);
  assert.equal(await page.locator("#world :checked").textContent(), name);
  assert.equal(await page.locator("img").count(), 0);
});

test("it says when the daemon is away", async (t) => {
  const { url, stop } = await serve(t, [TOWN]);
  const page = await open(t, url);
  await seen(page, COLOURS.ground);
  stop();
  await page.getByText("not answering").waitFor();
});

test("it asks for the admin token until it is right", async (t) => {
  const page = await open(t, (await serve(t, [TOWN], "the-right-admin-token")).url);
  await page.fill("#token", "wrong");
  await page.press("#token", "Enter");
  await page.getByText("refused that token").waitFor();
  await page.fill("#token", "the-right-admin-token");
  await page.press("#token", "Enter");
  await seen(page, COLOURS.ground);
});
