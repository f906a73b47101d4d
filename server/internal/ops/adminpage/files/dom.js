// Builds the page's elements. Whatever is given as a string becomes a text node, and never markup.

/** The game's default colours of the teams, made light enough to read on the page. */
const teamColours = [
  "#6aa9ff", "#ff7b6b", "#6fd08c", "#c792ea", "#ffa657", "#5fd7d7", "#ff9ecb", "#f2d15c",
  "#b5e061", "#c9a27e", "#4fb8a0", "#f07ae0", "#a5b4fc", "#b8b264", "#d9778f", "#a6ffcc",
];

/** @param {string} [team] from "a" to "p", or anything else for no team */
export function teamColour(team) {
  return (team?.length === 1 && teamColours[team.charCodeAt(0) - "a".charCodeAt(0)]) || "#e6e9ee";
}

/**
 * @param {string} id
 * @returns {any}
 */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function button(label, onclick) {
  return make("button", { type: "button", onclick }, label);
}

/**
 * Leaves an element alone if its text is the same, so that a selection in it lasts.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/** @param {string} command such as "next-map" */
export function titleOf(command) {
  return (command[0].toUpperCase() + command.slice(1).replaceAll("-", " ")).replace(/vip/i, "VIP");
}
