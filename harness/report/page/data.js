"use strict";
// The run's data, as page_data.c and page_details.c wrote it, and the view's state in the URL.

const $ = (selector) => document.querySelector(selector);
const readJson = (id) => JSON.parse(document.getElementById(id).textContent);

// Strings become text nodes: nothing from a run is ever parsed as markup.
function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

const number = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const run = readJson("run");

const LOOKS = {
  pass: ["✓", "green"], flaky: ["≈", "amber"], xfail: ["xf", "violet"],
  skip: ["–", "grey"], disabled: ["⊘", "grey"], unsupported: ["∅", "grey"],
  fail: ["✗", "red"], error: ["!", "red"], crash: ["↯", "red"],
  timeout: ["◷", "red"], xpass: ["↑", "red"], notrun: ["?", "red"],
};
const verdicts = run.verdicts.map((name) => ({ name, glyph: LOOKS[name][0], tone: LOOKS[name][1] }));
const V = Object.fromEntries(run.verdicts.map((name, index) => [name, index]));

// A cell is an array with these fields.
const [COLUMN, VERDICT, FLAGS, CAUSE, CHANGE, WAS] = [0, 1, 2, 3, 4, 5];
const [RED, LEFT_MODE, NOTE, REUSED] = [1, 2, 4, 8];
const CHANGES = [null, "regressed", "fixed", "changed", "new", null, "cause"];
const isRed = (cell) => (cell[FLAGS] & RED) !== 0;

const rows = [];
const files = [];
for (const [path, name, label, gap, ...cells] of readJson("rows")) {
  if (path !== null) {
    const cut = path.lastIndexOf("/") + 1;
    files.push({ path, folder: path.slice(0, cut) || "./", name: path.slice(cut), rows: [] });
  }
  const row = { index: rows.length, file: files.at(-1), name, label, gap, cells };
  rows.push(row);
  row.file.rows.push(row);
}
files.sort((a, b) => (a.folder > b.folder) - (a.folder < b.folder));

const rowId = (row) => row.file.path + (row.name && `::${row.name}`);
const columnOf = (cell) => run.columns[cell[COLUMN]];

const anyCell = (test) => (row) => row.cells.some(test);
const changed = (kind) => anyCell((cell) => CHANGES[cell[CHANGE]] === kind);
const FILTERS = {
  red: { label: "Red", test: anyCell(isRed), always: true },
  differs: { label: "Differs", test: (row) => row.label !== "", always: true },
  flaky: { label: "Flaky", test: anyCell((cell) => cell[VERDICT] === V.flaky), always: true },
  disabled: { label: "Disabled", test: anyCell((cell) => cell[VERDICT] === V.disabled), always: true },
  left: { label: "Left its mode", test: anyCell((cell) => cell[FLAGS] & LEFT_MODE) },
  notes: { label: "Has a note", test: anyCell((cell) => cell[FLAGS] & NOTE) },
  reused: { label: "Reused", test: anyCell((cell) => cell[FLAGS] & REUSED) },
  gap: { label: "Legacy, not PIR", test: (row) => row.gap, onDemand: true },
  regressed: { label: "Regressed", test: changed("regressed"), onDemand: true },
  fixed: { label: "Fixed", test: changed("fixed"), onDemand: true },
  changed: { label: "Changed otherwise", test: changed("changed"), onDemand: true },
  cause: { label: "Another cause", test: changed("cause"), onDemand: true },
  new: { label: "New", test: changed("new"), onDemand: true },
};

// The state lives in the fragment, which works from a file and is never sent to a server.
const state = {};

function readState() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  for (const key of ["q", "cause", "case", "column"]) state[key] = fragment.get(key) ?? "";
  state.show = (fragment.get("show") ?? "").split(",").filter((key) => Object.hasOwn(FILTERS, key));
}

function writeState(changes) {
  Object.assign(state, changes);
  const used = Object.entries(state).filter(([, value]) => value.length);
  history.replaceState(null, "", `#${new URLSearchParams(used)}`);
}

function searchText(row) {
  const causes = row.cells.map((cell) => run.causes[cell[CAUSE]]?.text ?? "");
  return (row.text ??= `${rowId(row)}\n${row.label}\n${causes.join("\n")}`.toLowerCase());
}

// Every filter and every word of the search must hold.
function activeTests() {
  const tests = state.show.map((key) => FILTERS[key].test);
  if (state.cause) {
    const index = run.causes.findIndex((cause) => cause.text === state.cause);
    tests.push(anyCell((cell) => index >= 0 && cell[CAUSE] === index));
  }
  for (const word of state.q.toLowerCase().split(/\s+/).filter(Boolean))
    tests.push((row) => searchText(row).includes(word));
  return tests;
}

const loaded = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

async function detailsOf(row, cell) {
  await loaded;
  const block = readJson(`details-${Math.floor(row.index / run.rowsInBlock)}`);
  const expand = (entry) => {
    for (const key of ["message", "log", "url", "run", "rule", "placed", "note", "cause", "cure"])
      entry[key] = block.texts[entry[key]] ?? "";
    entry.run = entry.run.replace("\x01", () => row.name);
    entry.attempts = (entry.attempts ?? []).map(expand);
    return entry;
  };
  return expand(block.rows[row.index % run.rowsInBlock][row.cells.indexOf(cell)]);
}

function chip(verdict, tag = "span", red = verdicts[verdict].tone === "red") {
  const { name, glyph, tone } = verdicts[verdict];
  const className = `chip tone-${tone}${red ? " red" : ""}`;
  return h(tag, { className }, h("span", { className: "glyph" }, glyph), h("span", { className: "word" }, name));
}

function pill(pressed, onclick, ...children) {
  return h("button", { className: "pill", type: "button", ariaPressed: `${pressed}`, onclick }, children);
}
