// What earlier runs add: the plots, the flakiest and slower cases, and a cell's recent verdicts.

const past = document.getElementById("past") && readJson("past");
const shortDate = (started) =>
  started ? new Date(started).toLocaleString(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" }) : "";

// Until a run has had most of the cells, a figure says little about the project.
function fromFirstFullRun(points) {
  const most = Math.max(...points.map(({ known }) => known));
  return points.slice(points.findIndex(({ known, searched }) => searched || 2 * known >= most)).map(({ x, y }) => [x, y]);
}

function drawProgress() {
  const columns = new Map((past.runs.at(-1).progress?.columns ?? []).map(({ name }) => [name, []]));
  const left = [];
  past.runs.forEach(({ progress, searched }, x) => {
    for (const { name, passed, tried } of progress?.columns ?? [])
      if (tried) columns.get(name)?.push({ x, y: Math.floor((1000 * passed) / tried) / 10, known: tried, searched });
    if (Number.isInteger(progress?.left_to_migrate)) left.push({ x, y: progress.left_to_migrate, known: progress.cells, searched });
  });
  const lines = [...columns].filter(([, points]) => points.length).map(([name, points]) => ({ name, points: fromFirstFullRun(points) }));
  const xText = (x) => `run ${past.runs[x].id}, ${shortDate(past.runs[x].started)}`;
  const plots = [
    plot("Pass rate", lines, { xText, yText: (y) => `${y}%`, range: [0, 100], dots: true }),
    left.length && plot(`Cases left to migrate: ${number(left.at(-1).y)}`, [{ points: fromFirstFullRun(left) }], { xText, yText: number, range: [0, 1], dots: true }),
  ].filter(Boolean);
  $("#progress").append(h("div", { className: "plots" }, plots));
  $("#progress").hidden = !plots.length;
}

function drawRanking(parent, cells, describe) {
  drawList(parent, cells, (ranked) => {
    const row = rows[ranked.row];
    const cell = row.cells[ranked.cell];
    const [count, words] = describe(ranked);
    return h("button", { className: "entry", type: "button", title: rowId(row), onclick: () => openCell(row, cell) },
      h("span", { className: "count tone-amber" }, count),
      h("span", { className: "code" }, row.name || row.file.name),
      h("small", {}, `${words} · ${columnOf(cell).name}`));
  }, 5);
}

function drawHistory() {
  if (!past) return;
  drawProgress();
  drawRanking($("#flakiest"), past.flaky, ({ flakes, flips, tries }) =>
    flakes ? [`${Math.round((100 * flakes) / tries)}%`, `${flakes} of ${plural(tries, "run")}`]
           : [`${flips}×`, `between passing and failing in ${plural(tries, "run")}`]);
  drawRanking($("#slower"), past.slower, ({ seconds, usual }) =>
    [`${number(Math.floor(seconds / usual))}×`, `${duration(seconds)}, usually ${duration(usual)}`]);
}

function recentVerdicts(row, cell) {
  if (!past) return null;
  past.recent ??= readJson("recent");
  const series = past.recent.series[past.recent.rows[row.index][row.cells.indexOf(cell)]];
  const chips = [];
  for (let at = 0; at < series.length; at += 2) {
    const { id, started, commit } = past.runs.find((one) => one.id === series[at]);
    const title = [`${verdicts[series[at + 1]].name} in run ${id}`, shortDate(started), commit].filter(Boolean).join(" · ");
    chips.push(Object.assign(chip(series[at + 1]), { title }));
  }
  return chips.length > 1 && h("section", {}, h("h3", {}, "Recent runs, the oldest first"), h("div", { className: "recent" }, chips));
}
