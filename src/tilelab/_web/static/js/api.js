// Calls to the server. While one is slow, the page asks whether kernels are compiling.

import { showCompiling } from "./notices.js";
import { t, worded, wordings } from "./words.js";

const POLL_MS = 500;
let pending = 0;
let polling = false;

/** The server's no. `code` is that of its message, if it has one. */
export class Refusal extends Error {
  name = "Refusal";

  constructor(message, code = null) {
    super(message);
    this.code = code;
  }
}

/** No answer came, so the same request may yet succeed. */
export class Unreachable extends Error {
  name = "Unreachable";
  message = t("unreachable");
}

async function pollWhilePending() {
  if (polling) return;
  polling = true;
  while (pending) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!pending) break;
    const status = await fetch("api/_status").then(
      (answer) => answer.json(),
      () => ({}),
    );
    if (pending && status.compiling) showCompiling(true);
  }
  polling = false;
}

// A seed can have 63 bits and a JavaScript number has 53, so a long one is kept as its digits.
function keepingLongSeeds(key, value, context) {
  return key === "seed" && value > Number.MAX_SAFE_INTEGER ? (context?.source ?? value) : value;
}

/** Put each message of an answer into the page's words. `messages` says where they are. */
function translate(data) {
  for (const [pointer, message] of Object.entries(data.messages ?? {})) {
    const keys = pointer.split("/").slice(1);
    const last = keys.pop();
    if (message.code in wordings) keys.reduce((part, key) => part[key], data)[last] = worded(message);
  }
}

/** That of the problem, where a message only adds its file or line. */
const codeOf = (message) =>
  message?.code === "at" ? (codeOf(message.params.problem) ?? message.code) : message?.code;

async function request(route, options = {}) {
  pending += 1;
  pollWhilePending();
  try {
    const answer = await fetch(`api/${route}`, options);
    const text = await answer.text();
    const data = JSON.parse(text, text.includes('"seed"') ? keepingLongSeeds : undefined);
    translate(data);
    if (!answer.ok) throw new Refusal(data.error, codeOf(data.messages?.["/error"]));
    return data;
  } catch (error) {
    throw ["Refusal", "AbortError"].includes(error.name) ? error : new Unreachable();
  } finally {
    pending -= 1;
    if (!pending) showCompiling(false);
  }
}

export const get = request;

/** Aborting `signal` also stops the work on the server. */
export function post(route, data, signal) {
  const headers = { "Content-Type": "application/json" };
  return request(route, { method: "POST", headers, body: JSON.stringify(data), signal });
}

export function upload(route, query, body, signal) {
  return request(`${route}?${new URLSearchParams(query)}`, { method: "POST", body, signal });
}

/** Work of which only the latest round matters: each `begin` calls off the one before. */
export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  begin() {
    this.cancel();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
