// Short messages that lie over the page.

import { h } from "./dom.js";
import { t } from "./words.js";

const tray = h("div", { class: "notices", role: "status" });
const compiling = h("p", { class: "notice" }, h("i", { class: "spinner" }), t("compiling"));
document.body.append(tray);

export function notify(text, kind = "") {
  for (const old of [...tray.children]) if (old.textContent === text) old.remove();
  const notice = h("p", { class: `notice ${kind}`, onclick: () => notice.remove() }, text);
  tray.append(notice);
  setTimeout(() => notice.remove(), 2500 + 50 * text.length);
}

/** Tell the user of an error, unless it only means that the work was called off. */
export function complain(error) {
  if (error.name === "AbortError") return;
  notify(error.message, "error");
  if (!["Refusal", "Unreachable"].includes(error.name)) console.error(error);
}

export function showCompiling(isCompiling) {
  if (!isCompiling) compiling.remove();
  else if (!compiling.isConnected) tray.prepend(compiling);
}
