// Server-sent events through fetch, because EventSource cannot send an API key.

import { PATIENCE_MILLISECONDS, request } from "./http.js";

// How late a heartbeat may be.
const GRACE_MILLISECONDS = 5000;

async function* linesOf(response, onChunk) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    onChunk();
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

/** Yields {name, data} until the stream stops. It throws if the stream falls silent. */
export async function* streamEvents(query, signal) {
  const connection = new AbortController();
  let [name, patience, alarm] = ["message", PATIENCE_MILLISECONDS, null];
  const rearm = () => {
    clearTimeout(alarm);
    alarm = setTimeout(() => connection.abort(), patience);
  };
  try {
    rearm();
    const either = AbortSignal.any([signal, connection.signal]);
    for await (const line of linesOf(await request("stream", query, { signal: either }), rearm)) {
      signal.throwIfAborted();
      if (line.startsWith("event:")) name = line.slice(6).trim();
      if (!line.startsWith("data:")) continue;
      const data = line.slice(5).trim();
      if (name === "heartbeat") {
        patience = 1000 * JSON.parse(data).seconds + GRACE_MILLISECONDS;
        rearm();
      } else yield { name, data };
    }
  } finally {
    clearTimeout(alarm);
    connection.abort();
  }
}
