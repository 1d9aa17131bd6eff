// Server-sent events through fetch, because EventSource cannot send an API key.

import { request } from "./http.js";

/** Yields {name, data} until the stream stops. */
export async function* streamEvents(query, signal) {
  const response = await request("stream", query, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  let name = "message";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      if (line.startsWith("event:")) name = line.slice(6).trim();
      if (line.startsWith("data:")) yield { name, data: line.slice(5).trim() };
    }
  }
}
