// Fetches Python's files, which are gzipped whatever the host does.

import type { FileName, Files } from "../runtime.ts";

export type Download = (name: FileName) => Promise<Response>;

/** Each file is inflated as it arrives. `onShare` hears how much of all that was asked for has. */
export function downloader(files: Files, onShare?: (share: number) => void): Download {
  let [received, total] = [0, 0];
  return async (name) => {
    total += files[name].size;
    const counter = new TransformStream({
      transform(chunk, controller) {
        received += chunk.length;
        onShare?.(received / total);
        controller.enqueue(chunk);
      },
    });
    const { body } = await fetched(files[name].url);
    const inflated = body!.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return new Response(inflated, { headers: { "Content-Type": "application/wasm" } });
  };
}

export async function bytesOf(response: Promise<Response>): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await response).arrayBuffer());
}

export async function fetched(url: string | URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return response;
}
