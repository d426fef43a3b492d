// Short messages that lie over the page.

import { button, h } from "./dom.js";
import { t } from "./words.js";

const tray = h("div", { class: "notices", role: "status" });
const compiling = h("p", { class: "notice" }, h("i", { class: "spinner" }), t("compiling"));
document.body.append(tray);
addEventListener("storagefailure", () => notify(t("storageFailure"), "error"));

export function notify(text, kind = "") {
  for (const old of [...tray.children]) if (old.textContent === text) old.remove();
  const notice = h("p", { class: `notice ${kind}`, onclick: () => notice.remove() }, text);
  tray.append(notice);
  setTimeout(() => notice.remove(), 2500 + 50 * text.length);
  return notice;
}

/** Tell the user of an error, unless it only means that the work was called off. */
export function complain(error) {
  if (error.name === "AbortError") return;
  notify(error.message, "error");
  if (!["Refusal", "Unreachable"].includes(error.name)) console.error(error);
}

/** For a failure that leaves nothing to show. */
export function failureCard(message, retry) {
  return h(
    "div",
    { class: "card failure", role: "alert" },
    h("p", { class: "problem" }, message),
    h("p", {}, t("nothingLost")),
    button("restart", t("tryAgain"), retry, { class: "primary" }),
  );
}

export function showCompiling(isCompiling) {
  if (!isCompiling) compiling.remove();
  else if (!compiling.isConnected) tray.prepend(compiling);
}
