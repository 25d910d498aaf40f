// Builds elements. Strings always become text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes A function listens to the event that its key names.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  setChildren(element, children);
  return element;
}

/** @template {keyof HTMLElementTagNameMap} K @param {K} tag @param {Attributes} [attributes] @param {Child[]} children */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @template {keyof SVGElementTagNameMap} K @param {K} tag @param {Attributes} [attributes] @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Element} parent @param {Child[]} children */
export function setChildren(parent, children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Replaces the children that differ, so that a click in progress on another is not lost, and gives the focus back to
 * the one with the same `data-key`. A child that stays keeps its old listeners.
 * @param {Element} parent @param {(Element | false | null | undefined)[]} children
 */
export function refill(parent, children) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  const [old, wanted] = [[...parent.children], children.flatMap((child) => child || [])];
  for (const [index, child] of wanted.entries()) {
    if (index >= old.length) parent.append(child);
    else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
  }
  for (const child of old.slice(wanted.length)) child.remove();
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement || heir instanceof SVGElement) heir.focus({ preventScroll: true });
}

/**
 * If a drawing removes the focused element, the focus stays in its group, and on no button that the user did not choose.
 * @param {HTMLElement} group @param {() => void} draw
 */
export function keepingFocus(group, draw) {
  const hadFocus = group.contains(document.activeElement);
  draw();
  if (hadFocus && !group.contains(document.activeElement)) group.focus({ preventScroll: true });
}

/** Gives a test of whether its arguments differ from those of its last call, for drawing that is costly to repeat. */
export function changes() {
  /** @type {unknown[] | undefined} */
  let last;
  return (/** @type {unknown[]} */ ...values) => {
    const isSame = last?.length === values.length && last.every((value, index) => value === values[index]);
    last = values;
    return !isSame;
  };
}

/** Not `disabled`, which would drop the keyboard's focus. @param {Element} button @param {unknown} isEnabled */
export function enable(button, isEnabled) {
  button.setAttribute("aria-disabled", String(!isEnabled));
}

/** Changes text only if it differs, so that screen readers do not repeat it. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Changes a field only if it differs, so that an open list stays open. @param {{value: string}} field @param {unknown} value */
export function setValue(field, value) {
  if (field.value !== String(value)) field.value = String(value);
}

/**
 * Finds an element of index.html.
 * @template {Element} [E=HTMLElement]
 * @param {string} selector @param {new () => E} [type]
 * @returns {E}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!element || (type && !(element instanceof type))) throw new Error(`the page lacks ${selector}`);
  return /** @type {E} */ (element);
}

/** @param {HTMLFormElement} form @param {string} name */
export function control(form, name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** @param {Record<string, string>} labels Each option's label, by its value. */
export function options(labels) {
  return Object.entries(labels).map(([value, label]) => html("option", { value }, label));
}
