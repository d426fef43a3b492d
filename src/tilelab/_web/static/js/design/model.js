// A model of the game's players, from `tilelab calibrate`: loading one, and what it predicts.

import { Refusal, post } from "../api.js";
import { button, h, iconButton, show } from "../dom.js";
import { complain } from "../notices.js";
import { SHARED, recall, remember } from "../storage.js";
import { percent, t } from "../words.js";

/**
 * @import {Level} from "../workspace/workspace.js"
 * @typedef {{name: string, data: object}} Model
 * @typedef {{predicted?: number, predicted_interval: number[], predicted_warnings: string[]}} Rate
 */

const [MOST_BYTES, SECONDS] = [1 << 20, 20];

/** @returns {Model | null} */
export const loadedModel = () => recall("model", null, SHARED);

/** `predicted` is missing if the time ran out.
 * @param {Level} level @param {Model} model @param {AbortSignal} signal @returns {Promise<Rate>} */
export const predict = (level, model, signal) =>
  post("playtest", { level, model: model.data, games: 1, time: SECONDS }, signal);

/** The server checks the rest. @param {File} file @returns {Promise<Model>} */
async function read(file) {
  const data = await new Response(file.slice(0, MOST_BYTES)).json().catch(() => null);
  if (!data?.tilelab_model) throw new Refusal(t("notAModel", { name: file.name }));
  return { name: file.name, data };
}

export class Prediction {
  element = h("div", { class: "prediction" });
  #figures = h("div", { class: "figures" });
  #changed;

  /** @param {() => void} changed Called when a model is loaded or removed. */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {Model | null} model */
  #use(model) {
    remember("model", model, SHARED);
    show(this.#figures);
    this.#changed();
  }

  /** Grey out the figure of an earlier level, and show the model that any tab has loaded. */
  reset() {
    const model = loadedModel();
    const onchange = () => {
      if (picker.files.length) read(picker.files[0]).then((one) => this.#use(one), complain);
      picker.value = "";
    };
    const picker = h("input", { type: "file", accept: ".json", hidden: true, onchange });
    const load = () => button("open", t("loadModel"), () => picker.click());
    const heading = () =>
      h(
        "header",
        {},
        h("h3", {}, t("playersWinRate")),
        h("span", {}, model?.name),
        iconButton("close", t("removeModel"), () => this.#use(null)),
      );
    this.#figures.toggleAttribute("data-stale", true);
    show(this.element, model ? [heading(), this.#figures] : [load(), picker]);
  }

  /** @param {Level} level @param {AbortSignal} signal */
  async measure(level, signal) {
    const model = loadedModel();
    if (!model) return;
    try {
      const rate = await predict(level, model, signal);
      if (rate.predicted === undefined) throw new Refusal(t("tooSlow"));
      const [low, high] = rate.predicted_interval.map(percent);
      show(
        this.#figures,
        h("b", { class: "predicted" }, percent(rate.predicted)),
        h("p", { class: "muted" }, t("predictedInterval", { low, high })),
        rate.predicted_warnings.map((text) =>
          h("p", { class: "problem" }, t("sentence", { text })),
        ),
      );
    } catch (error) {
      if (signal.aborted) throw error;
      const text = /** @type {Error} */ (error).message;
      show(this.#figures, h("p", { class: "problem" }, text));
    }
    this.#figures.toggleAttribute("data-stale", false);
  }
}
