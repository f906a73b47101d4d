// Starts the parts of the page that the admin's role may see, and keeps the server's status up to date.

import { repeat, run } from "./api.js";
import { commandButtons, commands } from "./commands.js";
import { byId, make, setText, teamColour } from "./dom.js";
import { startEvents } from "./events.js";
import { startLists } from "./lists.js";
import { startMap } from "./map.js";
import { select } from "./selection.js";

/** These commands are offered only once someone is selected. */
const needSomeone = ["warn", "team", "teleport", "kick", "unmute", "unban", "pardon", "unvip", "change-admin", "remove-admin"];

/** @param {number} seconds */
function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

async function showStatus() {
  const status = await run("GET", "status");
  const facts = [
    `${status.mode} on ${status.map}`,
    status.left_s > 0 ? `${status.phase}, ${clock(status.left_s)} left` : status.phase,
    `${status.players} of ${status.slots} players`,
    status.queued > 0 && `${status.queued} in the queue`,
    status.draining ? "draining" : `next ${status.next_map}`,
  ];
  document.title = `${status.name} (${status.players}/${status.slots})`;
  setText(byId("name"), status.name);
  setText(byId("summary"), facts.filter(Boolean).join(" · "));
  byId("scores").replaceChildren(...(status.scores ?? []).map((/** @type {number} */ score, /** @type {number} */ i) => {
    const team = String.fromCharCode("a".charCodeAt(0) + i);
    const shown = make("span", {}, `${team}: ${score}`);
    shown.style.color = teamColour(team);
    return shown;
  }));
}

async function showVotes() {
  const { votes } = await run("GET", "votes");
  byId("vote").hidden = votes.length === 0;
  byId("vote").replaceChildren(...votes.map((/** @type {any} */ vote) => {
    const ballots = vote.options.map((/** @type {string} */ option, /** @type {number} */ i) => `${option}: ${vote.counts[i]}`);
    const about = [vote.target_name, vote.reason].filter(Boolean).flatMap((text) => [" ", make("bdi", {}, `“${text}”`)]);
    return make("div", {}, `A ${vote.kind} vote`, ...about, ` has ${vote.left_s} s left. ${ballots.join(", ")}`);
  }));
}

/** @param {any} help the answer of the command "help" */
function start(help) {
  for (const command of help.commands) {
    commands.set(command.name, command);
  }
  byId("admin").textContent = `${help.admin} (${help.role})`;
  const changes = [...commands.values()].filter((c) => c.method === "POST" && !needSomeone.includes(c.name));
  byId("server-actions").append(...commandButtons(changes.map((c) => c.name)));
  byId("live-map").hidden = !commands.has("positions");
  byId("evidence").hidden = !commands.has("events");
  if (commands.has("positions")) {
    startMap();
  }
  if (commands.has("events")) {
    startEvents();
  }
  startLists();
  select(undefined);
}

repeat(1000, async () => {
  if (commands.size === 0) {
    start(await run("GET", "help"));
  }
  await showStatus();
  await showVotes();
});
