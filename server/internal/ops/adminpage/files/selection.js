// Who is selected, in a list, on the map or in the evidence, and the commands for them.

import { commandButtons } from "./commands.js";
import { button, byId } from "./dom.js";

/** @typedef {{key: string, label: string, id?: number, identity?: string, values: Record<string, any>, actions: string[]}} Selected */

const forThePresent = ["say", "warn", "team", "teleport", "kick"];
const forAnIdentity = ["mute", "unmute", "ban", "pardon", "vip"];

export const selection = {
  /** @type {Selected | undefined} */
  current: undefined,
  /** Narrows the evidence to one player, if the role may read it. @type {((who: Selected) => void) | undefined} */
  showHistory: undefined,
};

/**
 * Describes a player who is in the match. They are named by id, which no one else can take or be called.
 * @param {{id: number, name: string, identity?: string, bot?: boolean}} player
 * @returns {Selected}
 */
export function present({ id, name, identity, bot }) {
  const actions = bot ? ["team", "teleport", "kick"] : [...forThePresent, ...forAnIdentity];
  return { key: String(id), label: name, id, identity, values: { player: id }, actions };
}

/**
 * Describes someone who may have left, by their identity or else their address.
 * @param {{name?: string, identity?: string, address?: string}} person
 * @param {string[]} [actions]
 * @returns {Selected}
 */
export function known({ name, identity, address }, actions = identity ? forAnIdentity : ["ban"]) {
  const player = identity || address || "";
  return { key: player, label: name || player, identity, values: { player, by: identity ? "identity" : "address" }, actions };
}

/** @param {Selected} [who] */
export function select(who) {
  selection.current = who;
  byId("selected").textContent = who?.label ?? "Select someone in a list, on the map or in the evidence";
  byId("selected").className = who ? "" : "faint";
  const buttons = who ? commandButtons(who.actions, who) : [];
  if (who?.identity && selection.showHistory) {
    buttons.push(button("History", () => selection.showHistory?.(who)));
  }
  byId("selected-actions").replaceChildren(...buttons);
  document.dispatchEvent(new Event("selected"));
}
