// The table of players, and the other lists that share its place.

import { repeat, run } from "./api.js";
import { commands } from "./commands.js";
import { button, byId, make, setText, teamColour, titleOf } from "./dom.js";
import { known, present, select, selection } from "./selection.js";

/**
 * @typedef {object} List
 * @property {string} key where the command's answer has the entries
 * @property {Record<string, (entry: any) => string | number | undefined>} columns
 * @property {(entry: any) => import("./selection.js").Selected} describe
 */

/** A list of bans may be far longer than a browser can show. A search reaches the rest. */
const maxRows = 1500;

/** @param {string} [time] */
const local = (time) => time && new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

/** @type {(key: string, lift: string) => List} */
const sanctions = (key, lift) => ({
  key,
  columns: {
    Name: (e) => e.name, Identity: (e) => e.identity, Address: (e) => e.address, Reason: (e) => e.reason, By: (e) => e.by,
    Until: (e) => local(e.until) ?? "for ever",
  },
  describe: (e) => ({ ...known(e, [lift]), key: `${e.identity} ${e.address} ${e.since}` }),
});

/** @type {Record<string, List>} */
const lists = {
  players: {
    key: "players",
    columns: {
      Team: (p) => p.team, Name: (p) => p.name, State: (p) => ["bot", "loading", "muted"].filter((state) => p[state]).join(", "),
      Score: (p) => p.score, Kills: (p) => p.kills, Deaths: (p) => p.deaths, Ping: (p) => Math.round(p.round_trip_ms),
      "Loss %": (p) => Math.round(100 * p.loss), Address: (p) => p.address,
    },
    describe: present,
  },
  queue: {
    key: "queue",
    columns: { Place: (w) => w.place, Name: (w) => w.name, VIP: (w) => (w.vip ? "yes" : ""), "Waited s": (w) => w.waited_s, Address: (w) => w.address },
    describe: (w) => ({ ...known(w), key: `${w.identity} ${w.place}` }),
  },
  recent: {
    key: "players",
    columns: { Names: (v) => v.names.join(", "), Identity: (v) => v.identity, Address: (v) => v.address, "Last seen": (v) => local(v.last_seen) },
    describe: (v) => known({ name: v.names[0], identity: v.identity }),
  },
  bans: sanctions("bans", "unban"),
  mutes: sanctions("mutes", "unmute"),
  vips: sanctions("vips", "unvip"),
  admins: {
    key: "admins",
    columns: { Name: (a) => a.name, Role: (a) => a.role, Identity: (a) => a.identity },
    describe: (a) => ({ key: a.name, label: a.name, values: { name: a.name }, actions: ["change-admin", "remove-admin"] }),
  },
};

let shown = "players";
let order = { column: "Team", sign: 1 };
/** @type {any[]} */
let entries = [];
/** Rows are kept from one answer to the next, so that a click or a selection in one lasts. @type {Map<string, HTMLTableRowElement>} */
let rows = new Map();

async function refresh() {
  const name = shown;
  const searches = commands.get(name)?.arguments.some((a) => a.name === "search");
  const search = byId("search").value;
  const answer = await run("GET", name, searches && search ? { search } : {});
  if (name === shown && search === byId("search").value) {
    entries = answer[lists[name].key];
    draw();
  }
}

function draw() {
  const list = lists[shown];
  const cell = list.columns[order.column] ?? (() => 0);
  /** @type {(a: any, b: any) => number} */
  const compare = (a, b) => (typeof a === "number" ? a - b : String(a ?? "").localeCompare(b ?? ""));
  const sorted = entries.toSorted((a, b) => order.sign * compare(cell(a), cell(b))).slice(0, maxRows);
  const former = rows;
  rows = new Map();
  for (const entry of sorted) {
    const who = list.describe(entry);
    const row = former.get(who.key) ?? make("tr", { tabIndex: 0 }, ...Object.keys(list.columns).map(() => make("td", {})));
    Object.values(list.columns).forEach((value, i) => setText(row.cells[i], String(value(entry) ?? "")));
    row.style.color = teamColour(entry.team);
    row.title = entry.identity ?? "";
    row.ariaSelected = String(who.key === selection.current?.key);
    row.onclick = () => select(who);
    row.onkeydown = (event) => (event.key === "Enter" ? select(who) : undefined);
    rows.set(who.key, row);
  }
  const body = byId("rows");
  const wanted = [...rows.values()];
  if (wanted.length !== body.rows.length || wanted.some((row, i) => row !== body.rows[i])) {
    body.replaceChildren(...wanted);
  }
  const more = entries.length - sorted.length;
  setText(byId("list-note"), entries.length === 0 ? "None." : more > 0 ? `And ${more} more: search for them.` : "");
}

/** @param {string} name */
function show(name) {
  shown = name;
  entries = [];
  rows = new Map();
  for (const tab of byId("tabs").children) {
    tab.ariaPressed = String(tab.textContent === titleOf(name));
  }
  byId("columns").replaceChildren(...Object.keys(lists[name].columns).map((column) => make("th", { onclick: () => sortBy(column) }, column)));
  draw();
}

/** @param {string} column */
function sortBy(column) {
  order = { column, sign: order.column === column ? -order.sign : 1 };
  draw();
}

export function startLists() {
  const refreshNow = () => refresh().catch(() => {}); // the next turn of repeat shows a failure
  for (const name of Object.keys(lists).filter((name) => commands.has(name))) {
    byId("tabs").append(button(titleOf(name), () => {
      show(name);
      refreshNow();
    }));
  }
  byId("search").oninput = refreshNow;
  byId("command").addEventListener("close", refreshNow);
  document.addEventListener("selected", () => {
    draw();
    rows.get(selection.current?.key ?? "")?.scrollIntoView({ block: "nearest" });
  });
  show(shown);
  // The long lists change seldom, so they are read on a click and after a command.
  repeat(1000, async () => (["players", "queue"].includes(shown) ? refresh() : undefined));
}

/**
 * Returns a player of the match as the list has them, which is more than the map knows.
 * @param {number} id
 */
export function listedPlayer(id) {
  return shown === "players" ? entries.find((player) => player.id === id) : undefined;
}
