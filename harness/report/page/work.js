// The work list: the lines to change, as page_work.c wrote them.

const work = readJson("work-items");

function workField(label, text, className = "") {
  return text && [h("dt", {}, label), h("dd", { className }, text)];
}

function workCell([id, column]) {
  const onclick = () => {
    writeState({ case: id, column });
    followUrl();
  };
  return h("button", { className: "entry", type: "button", onclick },
    h("span", { className: "code" }, id), h("small", {}, column));
}

const workPlace = ({ file, line }) => h("b", { className: "code" }, line ? `${file}:${line}` : file);

const diffView = ({ diff }) => diff && h("pre", { className: "diff" },
  diff.split("\n").map((line) => h("span", { className: line.startsWith("+") ? "added" : "removed" }, line)));

function workItem(item) {
  const columns = [...new Set(item.cells.map(([, column]) => column))].join(", ");
  const verb = { differs: "changes the values of", benign: "does no harm in" }[item.kind] ?? item.kind;
  return h("article", { tabIndex: -1 },
    h("p", { className: "place" }, workPlace(item),
      h("span", { className: `count tone-${item.kind === "benign" ? "grey" : "red"}` }, `${verb} ${plural(item.cases, "case")}`),
      h("small", { className: "quiet" }, columns)),
    item.source && h("pre", {}, item.source),
    h("dl", {},
      workField(item.isError ? "Error" : "Found", item.error, "code"),
      workField("Found", item.found, "code"),
      workField("Cause", item.cause ?? "unknown", item.cause ? "" : "quiet"),
      workField("Cure", item.cure, "cure"),
      workField("Advice", !item.cure && item.advice),
      workField("Note", item.note),
      workField("Edit", item.edit)),
    diffView(item),
    differenceView(item.difference),
    item.example && h("details", {}, h("summary", {}, "See it in plain Paddle"), h("pre", { className: "example" }, item.example)),
    item.cells.length > 0 && h("details", {}, h("summary", {}, "Cells"), item.cells.map(workCell)));
}

function suspectGroup(items) {
  const [{ cause, cure }] = items;
  return h("details", { className: "suspect" },
    h("summary", {}, h("span", { className: "count tone-amber" }, number(items.length)), " ", cause),
    h("dl", {}, workField("Cure", cure ?? "unknown", cure ? "cure" : "quiet")),
    items.map((item) => [workPlace(item), diffView(item) || (item.source && h("pre", {}, item.source)),
      item.edit && h("p", { className: "quiet" }, item.edit)]));
}

function reachRow([file, calls, reached, replayed]) {
  const share = bar([["green", replayed / calls], ["amber", (reached - replayed) / calls], ["grey", 1 - reached / calls]]);
  const rest = reached > replayed ? `, ${number(reached - replayed)} not replayed` : "";
  return h("div", { className: "reach" },
    h("span", { className: "code" }, file), share, h("small", {}, `${number(reached)} of ${number(calls)}${rest}`));
}

function drawWork() {
  const reach = readJson("reach-table");
  $("#reach p").textContent = reach.text ?? "";
  drawList($("#reach"), reach.files ?? [], reachRow, 5);
  drawList($("#benign"), work.filter((item) => item.kind === "benign"), workItem, 0);
  // What --fix has left to a person comes first.
  const faults = work.filter((item) => !["suspect", "benign"].includes(item.kind)).sort((a, b) => a.isMended - b.isMended);
  drawList($("#work"), faults, workItem, run.isUpgrade ? 10 : 3);
  const groups = new Map();
  for (const item of work.filter(({ kind }) => kind === "suspect"))
    groups.set(item.cause, [...groups.get(item.cause) ?? [], item]);
  drawList($("#suspects"), [...groups.values()].sort((a, b) => b.length - a.length), suspectGroup, 8);
}
