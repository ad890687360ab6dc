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

function workItem(item) {
  const columns = [...new Set(item.cells.map(([, column]) => column))].join(", ");
  const verb = item.kind === "differs" ? "changes the values of" : item.kind;
  return h("article", { tabIndex: -1 },
    h("p", { className: "place" }, workPlace(item),
      h("span", { className: "count tone-red" }, `${verb} ${plural(item.cases, "case")}`),
      h("small", { className: "quiet" }, columns)),
    item.source && h("pre", {}, item.source),
    h("dl", {},
      workField(item.difference ? "Found" : "Error", item.error, "code"),
      workField("Cause", item.cause ?? "unknown", item.cause ? "" : "quiet"),
      workField("Cure", item.cure, "cure"),
      workField("Advice", !item.cure && item.advice),
      workField("Note", item.note)),
    differenceView(item.difference),
    h("details", {}, h("summary", {}, "Failed cells"), item.cells.map(workCell)));
}

function suspectGroup(items) {
  const [{ cause, cure }] = items;
  return h("details", { className: "suspect" },
    h("summary", {}, h("span", { className: "count tone-amber" }, number(items.length)), " ", cause),
    h("dl", {}, workField("Cure", cure ?? "unknown", cure ? "cure" : "quiet")),
    items.map((item) => [workPlace(item), item.source && h("pre", {}, item.source)]));
}

function drawWork() {
  drawList($("#work"), work.filter((item) => item.kind !== "suspect"), workItem, run.isUpgrade ? 10 : 3);
  const groups = new Map();
  for (const item of work.filter(({ kind }) => kind === "suspect"))
    groups.set(item.cause, [...groups.get(item.cause) ?? [], item]);
  drawList($("#suspects"), [...groups.values()].sort((a, b) => b.length - a.length), suspectGroup, 8);
}
