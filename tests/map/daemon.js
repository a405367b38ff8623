// A real daemon on free loopback ports, and Chromium.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const launch = () => chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});

export async function serve(t, args, token = "") {
  const env = { ...process.env, FOOTING_ADMIN_TOKEN: token || undefined };
  const flags = ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--clock", "manual"];
  const child = spawn(process.env.FOOTING_BINARY, ["serve", ...args, ...flags], { env, stdio: ["ignore", "pipe", "ignore"] });
  const stop = () => child.kill();
  t.after(stop);
  const [line] = await once(createInterface(child.stdout), "line", { signal: AbortSignal.timeout(30000) });
  const url = `http://${line.split("admin=")[1]}/`;
  async function call(method, keys) {
    const response = await fetch(`${url}v1/rpc/${method}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ world: "demo", ...keys }, (key, value) => value ?? undefined),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return { url, call, stop };
}
