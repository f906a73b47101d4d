// The evidence stream, newest last. It follows new events unless the admin has scrolled up.

import { repeat, run } from "./api.js";
import { button, byId, make, teamColour } from "./dom.js";
import { known, select, selection } from "./selection.js";

const maxEvents = 500;
/** A full match has many events a second, which are read in batches. */
const pauseMs = 300;

/** The kinds of event that each button shows. None is all. @type {Record<string, string>} */
const filters = {
  "No kills": "server,match,join,leave,team_kill,chat,vote,report,sanction,refusal,admin,aim",
  All: "",
  Chat: "chat,report",
  Kills: "kill,team_kill",
  Moderation: "team_kill,vote,report,sanction,refusal,admin",
  "Aim flags": "aim",
};
const alarming = ["team_kill", "report", "sanction", "refusal", "aim"];

let filter = "No kills";
let identity = "";
/** The cursor to go on from, or undefined to start with the newest. @type {number | undefined} */
let after;
let waiting = new AbortController();

/** @param {any} person */
function personButton(person) {
  const name = person.name ?? person.identity ?? person.address ?? "";
  const shown = make("button", { type: "button", className: "person", title: [person.identity, person.address].filter(Boolean).join(" ") }, make("bdi", {}, name));
  shown.style.color = teamColour(person.team);
  shown.disabled = !person.identity && !person.address;
  shown.onclick = () => select({ ...known(person), id: person.id });
  return shown;
}

/** Returns the button that shows how to open the replay at an event. @param {any} event */
function replayButton(event) {
  const follow = event.player?.id ?? event.target?.id;
  const tick = event.details?.ticks?.at(-1) ?? event.tick;
  const link = `--replay "${event.replay}" --tick ${tick}${follow ? ` --follow ${follow}` : ""}`;
  const opener = button("replay", () => opener.replaceWith(make("code", {}, link)));
  opener.className = "person faint";
  return opener;
}

/** @param {any} event */
function itemOf(event) {
  const facts = [event.weapon, event.headshot && "headshot", event.distance_m && `${Math.round(event.distance_m)} m`];
  facts.push(...Object.entries(event.details ?? {}).map(([key, value]) => `${key}: ${typeof value === "object" ? JSON.stringify(value) : value}`));
  const parts = [
    make("time", { title: new Date(event.time).toLocaleString() }, new Date(event.time).toLocaleTimeString("sv")),
    make("span", { className: "kind" }, [event.kind.replace("_", " "), event.action].filter(Boolean).join(" ")),
    event.admin && make("b", {}, event.admin),
    event.player && personButton(event.player),
    event.target && make("span", { className: "faint" }, "→"),
    event.target && personButton(event.target),
    event.text && make("q", {}, event.text),
    make("bdi", { className: "faint" }, facts.filter(Boolean).join(", ")),
    event.replay && replayButton(event),
  ];
  return make("li", { className: alarming.includes(event.kind) ? "alarm" : "" }, ...parts.filter(Boolean));
}

async function readOn() {
  const query = { kind: filters[filter], identity, limit: maxEvents, after, wait: after === undefined ? "" : "20s" };
  const { signal } = waiting;
  let page;
  try {
    const given = Object.entries(query).filter(([, value]) => value !== "" && value !== undefined);
    page = await run("GET", "events", Object.fromEntries(given), AbortSignal.any([signal, AbortSignal.timeout(60_000)]));
  } catch (error) {
    if (!signal.aborted) {
      throw error;
    }
  }
  if (signal.aborted) {
    return;
  }
  const list = byId("events");
  const follows = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  after = page.next;
  list.append(...page.events.map(itemOf));
  // One who reads further up keeps their place for a good while.
  while (list.children.length > (follows ? maxEvents : 10 * maxEvents)) {
    list.firstChild.remove();
  }
  if (follows) {
    list.scrollTop = list.scrollHeight;
  }
}

/**
 * Starts again with the newest events of some kinds, and of one player if given.
 * @param {string} kinds a key of filters
 * @param {import("./selection.js").Selected} [who]
 */
function show(kinds, who) {
  filter = kinds;
  identity = who?.identity ?? "";
  after = undefined;
  waiting.abort();
  waiting = new AbortController();
  byId("events").replaceChildren();
  byId("everyone").hidden = !who;
  byId("everyone").replaceChildren("Only ", make("bdi", {}, who?.label ?? ""), " ✕");
  for (const choice of byId("kinds").children) {
    choice.ariaPressed = String(choice.textContent === kinds);
    choice.onclick = () => show(choice.textContent, who);
  }
}

export function startEvents() {
  byId("kinds").append(...Object.keys(filters).map((kinds) => make("button", { type: "button" }, kinds)));
  byId("everyone").onclick = () => show(filter);
  selection.showHistory = (who) => show("All", who);
  show(filter);
  repeat(pauseMs, readOn);
}
