// Makes the buttons and the form of each command from the server's own table, so a new command needs no change here.

import { run } from "./api.js";
import { button, byId, make, titleOf } from "./dom.js";

/** @typedef {{name: string, type: string, choices?: string[], help: string, required: boolean}} Argument */
/** @typedef {{name: string, help: string, method: string, arguments: Argument[]}} Command */
/** @typedef {{label: string, values: Record<string, any>}} Subject whom a command is for, and the arguments that say so */

/** The commands that the admin's role may run. @type {Map<string, Command>} */
export const commands = new Map();

/** Arguments that only the API needs. */
const hidden = ["address"];

/**
 * Returns a button for each of some commands that the role may run.
 * @param {string[]} names
 * @param {Subject} [subject]
 */
export function commandButtons(names, subject) {
  return names.flatMap((name) => {
    const command = commands.get(name);
    return command ? [button(titleOf(name), () => ask(command, subject))] : [];
  });
}

/**
 * Shows a command's form. Nothing runs until it is sent, so each command is confirmed.
 * @param {Command} command
 * @param {Subject} [subject]
 */
function ask(command, subject) {
  const given = subject?.values ?? {};
  const asked = command.arguments.filter((a) => !(a.name in given) && !hidden.includes(a.name) && !(subject && a.name === "by"));
  const inputs = asked.map(inputFor);
  const answer = byId("command-answer");
  const send = byId("command-run");
  byId("command-title").replaceChildren(titleOf(command.name), " ", make("bdi", {}, subject?.label ?? ""));
  byId("command-help").textContent = command.help;
  byId("command-fields").replaceChildren(
    ...asked.map((a, i) => make("label", {}, titleOf(a.name.replaceAll("_", " ")), inputs[i], make("small", { className: "faint" }, a.help))),
  );
  answer.textContent = "";
  send.textContent = titleOf(command.name);
  send.disabled = false;
  byId("command-close").onclick = () => byId("command").close();
  byId("command-form").onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    send.disabled = true;
    const typed = asked.map((a, i) => [a.name, valueOf(a, inputs[i])]).filter(([, value]) => value !== undefined);
    try {
      const done = await run(command.method, command.name, { ...Object.fromEntries(typed), ...given });
      answer.className = "";
      answer.textContent = [...done.lines, done.warning].filter(Boolean).join("\n") || "Done.";
    } catch (/** @type {any} */ error) {
      answer.className = "failed";
      answer.textContent = error.message;
      send.disabled = false;
    }
  };
  byId("command").showModal();
}

/** @param {Argument} argument */
function inputFor({ name, type, choices, required }) {
  if (choices) {
    return make("select", { name, required }, ...["", ...choices].map((choice) => make("option", {}, choice)));
  }
  const input = make("input", { name, required, type: type === "boolean" ? "checkbox" : "text", autocomplete: "off" });
  if (name === "map") {
    const names = make("datalist", { id: "map-names" });
    byId(names.id)?.remove();
    document.body.append(names);
    input.setAttribute("list", names.id);
    run("GET", "maps").then((maps) => names.append(...maps.names.map((/** @type {string} */ value) => make("option", { value }))));
  }
  return input;
}

/**
 * Returns what was entered as the API takes it, or undefined if nothing was.
 * @param {Argument} argument
 * @param {any} input
 */
function valueOf({ type }, input) {
  if (type === "boolean") {
    return input.checked || undefined;
  }
  const text = input.value.trim();
  if (text === "") {
    return undefined;
  }
  const numbers = text.split(/[\s,]+/).map(Number);
  // What is not a number is sent as it is, for the server to refuse by name.
  return type === "point" && !numbers.some(Number.isNaN) ? numbers : text;
}
