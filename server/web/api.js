// Calls and streams of the server that served this page.

export class ApiError extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** The token lasts as long as the tab. @param {string} token */
export function setToken(token) {
  sessionStorage.setItem("token", token);
}

/** @param {string} method @param {object} request @param {AbortSignal} [signal] */
async function post(method, request, signal) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`conescope.v1.EstimationService/${method}`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      ...(token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {}),
    },
    body: JSON.stringify(request),
    signal,
  });
  if (!response.ok) throw new ApiError(await response.json());
  return response;
}

/** @param {string} method @param {object} request @returns {Promise<any>} */
export async function call(method, request) {
  return (await post(method, request)).json();
}

/** @param {boolean} live @param {string} text */
function showConnection(live, text) {
  const status = /** @type {HTMLElement} */ (document.getElementById("connection"));
  if (status.textContent !== text) status.textContent = text;
  status.parentElement?.classList.toggle("lost", !live);
}

/**
 * Reads one connection's messages. Returns whether the stream ended as it should.
 * @param {string} method @param {object} request @param {AbortSignal} signal
 * @param {(message: any, first: boolean) => void} onMessage
 */
async function readStream(method, request, signal, onMessage) {
  // The server gives a sign of life each second.
  const silence = new AbortController();
  let timer = 0;
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), 5000);
  };
  heard();
  const response = await post(method, request, AbortSignal.any([signal, silence.signal]));
  const reader = /** @type {ReadableStream} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unread = "";
  let first = true;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    heard();
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) {
      if (event.startsWith("event: end")) return true;
      if (event.startsWith(":")) continue;
      const data = JSON.parse(event.slice(event.indexOf("data: ") + 6));
      if (event.startsWith("event: error")) throw new ApiError(data);
      showConnection(true, "Live");
      onMessage(data, first);
      first = false;
    }
  }
  return false;
}

/**
 * Follows a stream until it ends or `signal` is aborted, and mends a lost connection. `first` marks
 * the first message of each connection. Rejects if the server refuses for good.
 * @param {string} method @param {object} request @param {AbortSignal} signal
 * @param {(message: any, first: boolean) => void} onMessage
 */
export async function watch(method, request, signal, onMessage) {
  while (!signal.aborted) {
    try {
      if (await readStream(method, request, signal, onMessage))
        return showConnection(true, "Finished");
    } catch (error) {
      if (
        error instanceof ApiError &&
        !["unavailable", "resource_exhausted"].includes(error.code)
      ) {
        showConnection(false, "Not connected");
        throw error;
      }
    }
    if (signal.aborted) return;
    showConnection(false, "Connection lost. Reconnecting…");
    await new Promise((resolve) => setTimeout(resolve, 700));
  }
}

/** Saves a study's or a session's export. @param {string} name */
export async function downloadExport(name) {
  const parts = [];
  let page = { nextPageToken: "", filename: "", data: "" };
  do {
    page = await call("ExportArchive", { name, pageToken: page.nextPageToken });
    parts.push(Uint8Array.from(atob(page.data), (c) => c.charCodeAt(0)));
  } while (page.nextPageToken);
  const href = URL.createObjectURL(new Blob(parts, { type: "application/x-tar" }));
  Object.assign(document.createElement("a"), { href, download: page.filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
