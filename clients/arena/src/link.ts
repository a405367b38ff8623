/** A WebSocket with a latency that can be set. Each way gets half, and messages keep their order. */

import type { Said, Told } from "./rules.js";

function delayed(latencyMs: () => number): (deliver: () => void) => void {
  let last = Promise.resolve();
  return (deliver) => {
    const due = new Promise((resolve) => setTimeout(resolve, latencyMs() / 2));
    last = last.then(() => due).then(deliver).catch(reportError);
  };
}

export function openLink(latencyMs: () => number, hear: (told: Told) => void, closed: (why: string) => void): (said: Said) => void {
  const socket = new WebSocket(location.origin.replace("http", "ws"));
  const [inward, outward] = [delayed(latencyMs), delayed(latencyMs)];
  socket.onmessage = ({ data }) => inward(() => hear(JSON.parse(data)));
  socket.onclose = ({ reason }) => closed(reason || "The game server has gone");
  return (said) => outward(() => socket.readyState === socket.OPEN && socket.send(JSON.stringify(said)));
}
