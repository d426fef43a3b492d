// The dialog that edits a level's own text. What is typed is kept until it is applied or discarded.

import { post } from "../api.js";
import { button, dialog, h, show } from "../dom.js";
import { shapeOf } from "../levels.js";
import { notify } from "../notices.js";
import { t } from "../words.js";
import { LONGEST_SIDE } from "./workspace.js";

/** @param {import("../design/draft.js").Draft} draft */
export async function editAsText(draft) {
  const { id, level, source } = draft.entry;
  const { text } = await post("_text", { level, source });
  if (draft.id !== id) return;
  const { typed } = draft.entry;
  const attributes = { rows: 20, spellcheck: "false", wrap: "off", "aria-label": t("levelText") };
  const area = h("textarea", attributes);
  // A text area has its own line ends.
  area.value = text;
  const written = area.value;
  const start = typed?.of ?? written;
  area.value = typed?.text ?? written;

  const note = h(
    "p",
    { class: "warning" },
    typed && t(start === written ? "typedKept" : "typedOld"),
  );
  const problem = h("p", { class: "problem", role: "alert" });
  const keep = () =>
    draft.note({ typed: area.value === written ? null : { text: area.value, of: start } });
  const discard = () => {
    draft.note({ typed: null });
    element.close();
  };
  const apply = async () => {
    const sent = area.value;
    if (sent === written) return discard();
    const applied = await post("_apply", { text: sent, source });
    if (Math.max(...shapeOf(applied.level)) > LONGEST_SIDE)
      throw new Error(t("tooLarge", { n: LONGEST_SIDE }));
    if (draft.id !== id) return;
    for (const warning of applied.warnings) notify(warning, "warning");
    draft.replace(applied.level, { source: applied.source });
    if (area.value === sent) discard();
  };
  const attempt = () => apply().catch(({ message }) => show(problem, message));
  area.addEventListener("input", keep);
  area.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) attempt();
  });
  const element = dialog(
    t("asText"),
    t("close"),
    "as-text",
    note,
    area,
    problem,
    h(
      "footer",
      {},
      button(null, t("discard"), discard),
      button("check", t("apply"), attempt, { class: "primary", title: "Ctrl-Enter" }),
    ),
  );
  area.setSelectionRange(0, 0);
  area.focus();
}
