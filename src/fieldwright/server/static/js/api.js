// Requests to the server, with the key and with patience when it is busy.

import { ask } from "./dialogs.js";
import { $, h } from "./dom.js";
import { parse, stringify } from "./json.js";

const KEY = "fieldwright-key";
const MOST_WAITS = 5;
const REVOKE_MILLISECONDS = 60_000;
let signingIn = null;

export class ApiError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** The response to a request whose body is FormData or JSON data. Any failure is thrown as an ApiError. */
export async function request(method, path, body, signal) {
  for (let waits = 0; ;) {
    const key = sessionStorage.getItem(KEY);
    const response = await send(method, path, body, key, signal);
    if (response.ok) return response;
    if (response.status === 401) {
      if (key === sessionStorage.getItem(KEY)) await (signingIn ??= signIn(key));
      continue;
    }
    const error = await failure(response);
    if (error.code !== "overloaded" || ++waits > MOST_WAITS) throw error;
    await new Promise((resolve) => setTimeout(resolve, 1000 * response.headers.get("Retry-After")));
  }
}

export async function api(method, path, body) {
  return parse(await (await request(method, path, body)).text());
}

/** Save an answer under the name that the server gives it. */
export async function download(path) {
  const response = await request("GET", path);
  const name = response.headers.get("Content-Disposition").split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MILLISECONDS);
  return { name, headers: response.headers };
}

export const isSignedIn = () => sessionStorage.getItem(KEY) !== null;

async function send(method, path, body, key, signal) {
  const headers = key ? { "X-API-Key": key } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = stringify(body);
  }
  try {
    return await fetch(path, { method, headers, body, signal });
  } catch {
    signal?.throwIfAborted();
    throw new ApiError({ code: "unreachable", message: "The server cannot be reached. Check that it is running." });
  }
}

async function failure(response) {
  // A proxy in front of the server has error pages of its own.
  const answer = await response.json().catch(() => ({}));
  return new ApiError(answer.error ?? { code: "http_error", message: `The server answered ${response.status}.` });
}

async function signIn(refusedKey) {
  $("wrong-key").hidden = !refusedKey;
  await ask($("sign-in"));
  sessionStorage.setItem(KEY, $("key").value.trim());
  $("key").value = "";
  signingIn = null;
}
