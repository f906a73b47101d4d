// The live map: the level from above, with the sectors and the players. Drag to move it, scroll to zoom, and
// double-click to see all of it.

import { base, repeat, run } from "./api.js";
import { byId, teamColour } from "./dom.js";
import { listedPlayer } from "./lists.js";
import { present, select, selection } from "./selection.js";

/** @type {HTMLCanvasElement} */
const canvas = byId("map");
/** How near a player the pointer must be, in pixels. */
const reach = 10;

const picture = new Image();
/** The last answer of the command "positions". @type {any} */
let scene;
/** The place at the middle of the canvas, and the pixels to a metre. */
let view = { x: 0, z: 0, scale: 1 };
/** @type {{x: number, y: number} | undefined} */
let pointer;

/** @param {number[]} place */
function toCanvas([x, , z]) {
  return { x: canvas.clientWidth / 2 + (x - view.x) * view.scale, y: canvas.clientHeight / 2 + (z - view.z) * view.scale };
}

/** Shows a box, which is all of the map by default. @param {{min: number[], max: number[]}} box */
function fit({ min, max } = scene.bounds) {
  const scale = Math.min(canvas.clientWidth / (max[0] - min[0] + 1), canvas.clientHeight / (max[2] - min[2] + 1));
  view = { x: (min[0] + max[0]) / 2, z: (min[2] + max[2]) / 2, scale };
}

/** Shows the part of the map where the living are. */
function fitPlayers() {
  const marginM = 100;
  /** @type {number[][]} */
  const places = scene.players.filter((/** @type {any} */ p) => p.alive).map((/** @type {any} */ p) => p.feet);
  const min = [0, 1, 2].map((axis) => Math.max(Math.min(...places.map((at) => at[axis])) - marginM, scene.bounds.min[axis]));
  const max = [0, 1, 2].map((axis) => Math.min(Math.max(...places.map((at) => at[axis])) + marginM, scene.bounds.max[axis]));
  fit(places.length > 0 ? { min, max } : scene.bounds);
}

function playerAtPointer() {
  /** @param {any} player */
  const distance = (player) => {
    const at = toCanvas(player.feet);
    return pointer ? Math.hypot(at.x - pointer.x, at.y - pointer.y) : Infinity;
  };
  return scene?.players.filter((/** @type {any} */ p) => distance(p) < reach).sort((/** @type {any} */ a, /** @type {any} */ b) => distance(a) - distance(b))[0];
}

function draw() {
  if (!scene) {
    return;
  }
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textAlign = "center";
  if (picture.complete && picture.naturalWidth > 0) {
    const from = toCanvas(scene.bounds.min);
    const to = toCanvas(scene.bounds.max);
    pen.drawImage(picture, from.x, from.y, to.x - from.x, to.y - from.y);
  }
  for (const [i, sector] of scene.sectors.entries()) {
    const at = toCanvas(sector.at);
    pen.strokeStyle = teamColour(sector.owner);
    pen.beginPath();
    pen.arc(at.x, at.y, Math.max(sector.radius_m * view.scale, 4), 0, 2 * Math.PI);
    pen.stroke();
    // Names take turns above and below, so that those of neighbours do not run together.
    const offset = i % 2 === 0 ? -sector.radius_m * view.scale - 4 : sector.radius_m * view.scale + 14;
    label(pen, sector.taker ? `${sector.name} ${sector.percent}%` : sector.name, at.x, at.y + offset);
  }
  for (const player of scene.players) {
    drawPlayer(pen, player);
  }
  const hovered = playerAtPointer();
  for (const player of scene.players.filter((/** @type {any} */ p) => p === hovered || p.id === selection.current?.id)) {
    const at = toCanvas(player.feet);
    pen.strokeStyle = "#fff";
    pen.beginPath();
    pen.arc(at.x, at.y, reach, 0, 2 * Math.PI);
    pen.stroke();
    label(pen, player.name, at.x, at.y - reach - 4);
  }
}

/**
 * Draws an arrow along a player's heading, faint if they are dead and larger in a vehicle.
 * @param {CanvasRenderingContext2D} pen
 * @param {any} player
 */
function drawPlayer(pen, player) {
  const at = toCanvas(player.feet);
  const size = player.in_vehicle ? 1.6 : 1;
  pen.save();
  pen.translate(at.x, at.y);
  pen.rotate((player.heading_deg * Math.PI) / 180);
  pen.scale(size, size);
  pen.globalAlpha = player.alive ? 1 : 0.3;
  pen.fillStyle = teamColour(player.team);
  pen.fill(new Path2D("M0 -6 L4 5 L0 2 L-4 5 Z"));
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
function label(pen, text, x, y) {
  pen.save();
  pen.lineWidth = 3;
  pen.strokeStyle = "#000";
  pen.fillStyle = "#fff";
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
  pen.restore();
}

/** Keeps the place under the pointer where it is. @param {WheelEvent} event */
function zoom(event) {
  event.preventDefault();
  const scale = Math.min(Math.max(view.scale * (event.deltaY < 0 ? 1.25 : 0.8), 0.01), 60);
  const shift = 1 / view.scale - 1 / scale;
  view = { x: view.x + (event.offsetX - canvas.clientWidth / 2) * shift, z: view.z + (event.offsetY - canvas.clientHeight / 2) * shift, scale };
  draw();
}

/** @param {PointerEvent} event */
function move(event) {
  if (event.buttons && pointer) {
    view.x -= (event.offsetX - pointer.x) / view.scale;
    view.z -= (event.offsetY - pointer.y) / view.scale;
  }
  pointer = { x: event.offsetX, y: event.offsetY };
  draw();
}

export function startMap() {
  picture.onload = draw;
  canvas.addEventListener("wheel", zoom, { passive: false });
  canvas.onpointermove = move;
  canvas.onpointerleave = () => {
    pointer = undefined;
  };
  canvas.ondblclick = () => fit();
  canvas.onpointerdown = (event) => {
    pointer = { x: event.offsetX, y: event.offsetY };
    const player = playerAtPointer();
    if (player) {
      select(present(listedPlayer(player.id) ?? player));
    }
  };
  repeat(250, async () => {
    const former = scene;
    scene = await run("GET", "positions");
    if (scene.map !== former?.map || JSON.stringify(scene.bounds) !== JSON.stringify(former.bounds)) {
      picture.src = `${base}page/map.png?at=${Date.now()}`;
      fitPlayers();
    }
    draw();
  });
}
