// Building elements. Text only ever enters as text nodes, so nothing in a level can become markup.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, ...children);
}

/** Replace an element's content. Lists are flattened, and null and false are left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child != null && child !== false));
  return element;
}

/** An HTML element. Attributes named on… are listeners, and those named --… are CSS variables. */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** An SVG element. */
export function s(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return s("svg", attributes, s("use", { href: `#i-${name}` }));
}

export function button(iconName, label, onclick, attributes = {}) {
  const content = [iconName && icon(iconName), h("span", {}, label)];
  return h("button", { type: "button", onclick, ...attributes }, content);
}

export function iconButton(iconName, label, onclick) {
  const attributes = { type: "button", class: "round", "aria-label": label, title: label, onclick };
  return h("button", attributes, icon(iconName));
}

/** A drop-down list of [value, label] pairs. */
export function select(choices, chosen, attributes = {}) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", attributes, choices.map(option));
}

export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/** Open a modal dialog, which removes itself when it closes. */
export function dialog(title, closeLabel, className, ...content) {
  const close = iconButton("close", closeLabel, () => element.close());
  const element = h(
    "dialog",
    { class: className, "aria-label": title, onclose: () => element.remove() },
    h("header", {}, h("h2", {}, title), close),
    h("div", { class: "content" }, ...content),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

export function closeDialogs() {
  for (const element of document.querySelectorAll("dialog")) element.close();
}
