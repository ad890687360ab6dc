// The table. Its lines are drawn a batch at a time, as the reader nears the end.

const BATCH = 150;
const UNFOLDED_ROWS = 400; // past this many, files without a failure start folded

const view = { columns: [], lines: [], drawn: 0, matches: [], folds: new Map() };
const failed = (row) => row.cells.some((cell) => cell[CAUSE] >= 0);

// Within a Paddle, the modes of one to-static kind stand side by side, as a row's cells then do.
function compareColumns(a, b) {
  const [first, second] = [run.columns[a], run.columns[b]];
  return (first.paddle === second.paddle && (first.toStatic ?? "").localeCompare(second.toStatic ?? "")) || a - b;
}

function layOut() {
  const tests = activeTests();
  const folders = new Map();
  const used = new Set();
  view.matches = [];
  for (const file of files) {
    const kept = file.rows.filter((row) => tests.every((test) => test(row)));
    if (!kept.length) continue;
    if (!folders.has(file.folder)) folders.set(file.folder, []);
    folders.get(file.folder).push({ kind: "file", key: file.path, label: file.name, rows: kept });
    for (const row of kept) {
      view.matches.push(row);
      for (const cell of row.cells) used.add(cell[COLUMN]);
    }
  }
  view.columns = [...used].sort(compareColumns);
  view.lines = [];
  const unfolded = tests.length > 0 || rows.length <= UNFOLDED_ROWS;
  for (const [key, groups] of folders) {
    const open = view.folds.get(key) ?? true;
    view.lines.push({ kind: "folder", key, label: key, open, rows: groups.flatMap((group) => group.rows) });
    for (const group of open ? groups : []) {
      group.open = view.folds.get(group.key) ?? (unfolded || group.rows.some(failed));
      view.lines.push(group);
      if (group.open) for (const row of group.rows) view.lines.push(row);
    }
  }
}

const opensPaddle = (position) =>
  run.columns[view.columns[position]].paddle !== run.columns[view.columns[position - 1]]?.paddle;

function drawHead() {
  const paddles = h("tr", {}, h("th"));
  const modes = h("tr", {}, h("th", { scope: "col" }, "Case"));
  view.columns.forEach((index, position) => {
    const { paddle, mode, toStatic } = run.columns[index];
    const className = opensPaddle(position) ? "edge" : "";
    if (className) paddles.append(h("th", { className, scope: "colgroup" }, paddle ?? "C"));
    else paddles.lastChild.colSpan++;
    modes.append(h("th", { className, scope: "col" }, mode, toStatic && h("small", {}, toStatic)));
  });
  $("thead").replaceChildren(...(view.columns.length ? [paddles, modes] : []));
}

function tableLine(className, heading, contentFor) {
  return h("tr", { className }, h("th", { scope: "row" }, heading),
    view.columns.map((column, position) =>
      h("td", { className: opensPaddle(position) ? "edge" : "" }, contentFor(column))));
}

function groupLine(group) {
  const sums = run.columns.map(() => ({ passed: 0, tried: 0, red: 0 }));
  for (const row of group.rows)
    for (const cell of row.cells) {
      const sum = sums[cell[COLUMN]];
      sum.passed += cell[VERDICT] === V.pass || cell[VERDICT] === V.flaky;
      sum.tried += verdicts[cell[VERDICT]].tone !== "grey";
      sum.red += isRed(cell);
    }
  const fold = h("button", { className: "code", type: "button", ariaExpanded: `${group.open}`, tabIndex: -1 }, group.label);
  fold.onclick = () => {
    const position = view.lines.indexOf(group);
    view.folds.set(group.key, !group.open);
    drawMatrix(view.drawn);
    focusInTable($("tbody").rows[position].querySelector("button"));
  };
  return tableLine(group.kind, fold, (column) => {
    const { passed, tried, red } = sums[column];
    const title = `${passed} of ${tried} pass, ${red} red`;
    return tried && h("span", { className: red ? "sum tone-red" : "sum", title }, red ? `✗ ${red}` : `${passed}/${tried}`);
  });
}

function remarksOn(cell) {
  const change = CHANGES[cell[CHANGE]];
  return [
    change === "cause" && ["Δ", "its cause is not the one in the baseline"],
    change && change !== "cause" && [cell[WAS] < 0 ? "+" : "Δ", cell[WAS] < 0 ? "new since the baseline" : `${change}: was ${verdicts[cell[WAS]].name}`],
    cell[CAUSE] >= 0 && !isRed(cell) && ["k", "known: the baseline has this failure too"],
    cell[FLAGS] & LEFT_MODE && ["↷", "left its mode: it ended in another than it started in"],
    cell[FLAGS] & NOTE && ["i", "has a note"],
    cell[FLAGS] & REUSED && ["↺", "reused from an earlier run: nothing that it depends on has changed"],
  ].filter(Boolean);
}

function cellButton(row, cell) {
  const remarks = remarksOn(cell);
  const label = [`${verdicts[cell[VERDICT]].name} in ${columnOf(cell).name}`, ...remarks.map(([, words]) => words)].join("; ");
  const button = Object.assign(chip(cell[VERDICT], "button", isRed(cell)), {
    type: "button",
    tabIndex: -1,
    ariaLabel: label,
    title: [label, run.causes[cell[CAUSE]]?.text].filter(Boolean).join("\n"),
    onclick: () => openCell(row, cell),
    cell,
  });
  if (remarks.length) button.append(h("sup", {}, remarks[0][0]));
  return button;
}

function caseLine(row) {
  const heading = [
    h("span", { className: row.name ? "code" : "quiet" }, row.name || "the file itself"),
    row.label && h("span", { className: `blame tone-${row.cells.some(isRed) ? "red" : "violet"}` }, row.label),
  ];
  return tableLine("case", heading, (column) => {
    const cell = row.cells.find((candidate) => candidate[COLUMN] === column);
    return cell && cellButton(row, cell);
  });
}

function drawMore(count = BATCH) {
  const lines = document.createDocumentFragment();
  for (const line of view.lines.slice(view.drawn, view.drawn + count))
    lines.append(line.kind ? groupLine(line) : caseLine(line));
  view.drawn += lines.childElementCount;
  $("tbody").append(lines);
  $("#more").hidden = view.drawn === view.lines.length;
}

function fitTable() {
  const scroller = $("#scroller");
  scroller.classList.toggle("roomy", scroller.clientWidth > 480 + 96 * view.columns.length);
  scroller.classList.toggle("wide", $("table").offsetWidth > scroller.clientWidth);
  $("#matrix").style.setProperty("--toolbar", `${$("#toolbar").offsetHeight}px`);
}

function drawMatrix(count = 0) {
  layOut();
  drawHead();
  $("tbody").replaceChildren();
  view.drawn = 0;
  drawMore(Math.max(count, BATCH));
  $("tbody button")?.setAttribute("tabindex", "0");
  $("#empty").hidden = view.matches.length > 0 || !rows.length;
  const part = view.matches.length < rows.length ? `${number(view.matches.length)} of ` : "";
  $("#shown").textContent = part + plural(rows.length, "case");
  fitTable();
}

// The table is one tab stop; the arrow keys move within it.
function focusInTable(button) {
  if (!button) return;
  $("tbody [tabindex='0']")?.setAttribute("tabindex", "-1");
  button.tabIndex = 0;
  button.focus({ preventScroll: true });
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The cell's button, unfolded and drawn if need be; undefined if the filters hide it.
function reveal(row, cell) {
  if (!view.matches.includes(row)) return undefined;
  if (!view.lines.includes(row)) {
    view.folds.set(row.file.folder, true).set(row.file.path, true);
    drawMatrix(view.drawn);
  }
  // Drawing thousands of lines above it would take seconds, so the table narrows instead.
  for (const q of [row.file.path, rowId(row)])
    if (view.lines.indexOf(row) - view.drawn > 10 * BATCH) update({ q });
  const position = view.lines.indexOf(row);
  if (position >= view.drawn) drawMore(position - view.drawn + BATCH);
  return [...$("tbody").rows[position].querySelectorAll(".chip")].find((button) => button.cell === cell);
}

function neighbour(button, key) {
  const line = button.closest("tr");
  const step = key === "ArrowDown" || key === "ArrowRight" ? 1 : -1;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const buttons = [...line.querySelectorAll("button")];
    return buttons[buttons.indexOf(button) + step];
  }
  if (line.sectionRowIndex + 2 >= view.drawn) drawMore();
  const next = $("tbody").rows[line.sectionRowIndex + step];
  // Folder and file lines have one button, so the column is kept across them.
  if (button.cell) view.focusColumn = button.closest("td").cellIndex;
  return next?.cells[view.focusColumn]?.querySelector("button") ?? next?.querySelector("button");
}
