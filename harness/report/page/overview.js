// Everything above the matrix.

const WORST_LAST = Object.keys(LOOKS);

function countsInWords(counts) {
  return WORST_LAST.filter((name) => counts[V[name]]).map((name) => `${number(counts[V[name]])} ${name}`);
}

function bar(parts) {
  const segments = parts.filter(([, size]) => size > 0).map(([tone, size]) => {
    const segment = h("i", { className: `tone-${tone}` });
    segment.style.flexGrow = size;
    return segment;
  });
  return h("span", { className: "bar", ariaHidden: "true" }, segments);
}

function drawAnswer() {
  const when = { dateStyle: "medium", timeStyle: "short" };
  $("#when").textContent = [
    run.start && new Date(run.start * 1000).toLocaleString(undefined, when),
    `${plural(rows.length, "case")} in ${plural(files.length, "file")}`,
    run.seconds && duration(run.seconds),
  ].filter(Boolean).join(" · ");
  $("#totals").textContent = countsInWords(run.total.counts).join(" · ");
  Object.assign($("#coverage"), { hidden: !run.coverage, href: `${run.link}coverage/index.html` });
  Object.assign($("#coverage-modes"), { hidden: !run.coverage, href: `${run.link}coverage/modes.html` });

  const broken = run.breaks?.cases;
  if (broken)
    Object.assign($("#breaks"), { hidden: false, className: `tone-${run.total.red ? "red" : "violet"}` }).append(
      h("b", {}, number(broken)), " ",
      h("span", {}, `${broken === 1 ? "case passes" : "cases pass"} on ${run.breaks.from} and ${broken === 1 ? "fails" : "fail"} on ${run.breaks.to}`));

  const tone = run.gaps > run.expectedGaps ? "red" : run.gaps ? "violet" : "green";
  const words = run.gaps === 1 ? "case passes in legacy and fails" : "cases pass in legacy and fail";
  Object.assign($("#gaps"), {
    hidden: !run.comparesIrs || (broken && !run.gaps),
    disabled: !run.gaps,
    className: `tone-${tone}`,
    onclick: () => showOnly({ show: ["gap"] }),
  }).append(
    h("b", {}, number(run.gaps)), " ",
    h("span", {}, `${words} in PIR `,
      run.expectedGaps && h("small", {}, `${number(run.expectedGaps)} of them expected (xfail)`)));
}

const tallyBar = ({ counts }) =>
  bar(["green", "amber", "violet", "red"].map((tone) =>
    [tone, counts.reduce((sum, count, verdict) => sum + (verdicts[verdict].tone === tone) * count, 0)]));

function rate({ toStatic, tally }) {
  const title = countsInWords(tally.counts).join(", ");
  const red = tally.red && h("em", {}, toStatic ? `✗ ${number(tally.red)}` : `${number(tally.red)} red`);
  if (toStatic)
    return h("div", { className: "kind", title }, h("small", {}, toStatic), tallyBar(tally), red, h("span", {}, tally.rate));
  const passing = tally.tried ? `${number(tally.passed)} of ${number(tally.tried)} pass` : "nothing ran";
  return h("div", { title }, h("b", {}, tally.rate), tallyBar(tally), h("small", {}, passing, red && [" · ", red]));
}

// One card for each Paddle and mode, with a line for each of its to-static columns.
function drawRates() {
  run.columns.forEach((column, index) => {
    const before = run.columns[index - 1];
    if (column.paddle !== before?.paddle || column.mode !== before?.mode)
      $("#rates").append(h("div", { className: "rate" }, h("h3", {}, h("span", {}, `${column.paddle ?? "C"} `), column.mode)));
    $("#rates").lastChild.append(rate(column));
  });
}

// Shows a list's first entries, and the rest on demand.
function drawList(parent, items, draw, first) {
  let shown = 0;
  const more = h("button", { className: "link", type: "button" });
  const extend = (count) => {
    const entries = items.slice(shown, shown + count).map(draw);
    more.before(...entries);
    shown += entries.length;
    more.hidden = shown === items.length;
    more.textContent = `${number(items.length - shown)} more…`;
    return entries;
  };
  more.onclick = () => extend(200)[0].focus();
  parent.append(more);
  parent.hidden = !items.length;
  extend(first);
}

function whereCausesStrike() {
  const places = run.causes.map(() => ({ files: new Set(), columns: new Set() }));
  for (const row of rows)
    for (const cell of row.cells) {
      places[cell[CAUSE]]?.files.add(row.file);
      places[cell[CAUSE]]?.columns.add(columnOf(cell).name);
    }
  return places;
}

function drawCauses() {
  const places = whereCausesStrike();
  drawList($("#causes"), [...run.causes.entries()], ([index, cause]) => {
    const known = cause.cells - cause.red;
    const facts = [
      cause.varies && "and alike",
      known && `${number(known)} known`,
      [...places[index].columns].join(", "),
      plural(places[index].files.size, "file"),
    ];
    const onclick = () => showOnly({ cause: state.cause === cause.text ? "" : cause.text });
    return h("button", { className: "entry", type: "button", title: cause.text, onclick },
      h("span", { className: `count tone-${cause.red ? "red" : "grey"}` }, number(cause.cells)),
      h("span", { className: "code" }, cause.text),
      h("small", {}, facts.filter(Boolean).join(" · ")));
  }, 5);
}

function drawSlowest() {
  const longest = run.slowest[0]?.[1];
  drawList($("#slowest"), longest ? run.slowest : [], ([path, seconds]) => {
    const share = bar([["grey", seconds / longest]]);
    const onclick = () => showOnly({ q: path });
    return h("button", { className: "entry", type: "button", title: path, onclick },
      h("span", { className: "code" }, run.causes.length ? path.split("/").at(-1) : path),
      share, h("small", { className: "time" }, duration(seconds)));
  }, run.causes.length ? 5 : 3);
}

function drawChanges() {
  if (!run.vanished) return;
  const counts = CHANGES.map(() => 0);
  for (const row of rows) for (const cell of row.cells) counts[cell[CHANGE] ?? 0]++;
  const tones = { regressed: "red", fixed: "green", changed: "amber", cause: "amber", new: "violet" };
  const kinds = Object.entries(tones).map(([kind, tone]) => {
    const count = counts[CHANGES.indexOf(kind)];
    const onclick = () => showOnly({ show: [kind] });
    return h("button", { className: "pill", type: "button", disabled: !count, onclick },
      h("span", { className: `count tone-${count ? tone : "grey"}` }, number(count)), " ", FILTERS[kind].label);
  });
  const vanished = h("details", {}, h("summary", {}, `${plural(run.vanished.length, "cell")} vanished`));
  drawList(vanished, run.vanished, ([id, column, verdict]) =>
    h("div", { className: "entry", tabIndex: -1, title: id },
      h("span", { className: "code" }, id), h("small", {}, `${column} · was ${verdicts[verdict].name}`)), 50);
  $("#changes").append(h("div", { className: "kinds" }, kinds), vanished);
  $("#changes").hidden = false;
}

function drawOverview() {
  drawAnswer();
  drawWork();
  drawRates();
  drawChanges();
  if (!run.isUpgrade) drawCauses();
  drawSlowest();
  drawHistory();
  $("#legend").append(...WORST_LAST.map((name) => h("span", {}, chip(V[name]), ` ${name}`)));
}
