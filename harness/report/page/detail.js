// The drawer that shows one cell.

let opened = null;

function section(title, text, action) {
  return (text || action) && h("section", {}, h("h3", {}, title, action), text && h("pre", { tabIndex: 0 }, text));
}

function attemptSections({ message, log, url }) {
  const whole = url && h("a", { href: run.link + url, target: "_blank" }, "Open the whole log");
  return [section("Message", message), section("Log", log, whole)];
}

function copyButton(text) {
  const button = h("button", { className: "link", type: "button" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(button.closest("section").querySelector("pre"));
      button.textContent = "Selected: press Ctrl+C";
    }
  };
  return button;
}

function attemptList(attempts) {
  return attempts.length && h("section", {}, h("h3", {}, "Attempts"), attempts.map((attempt, index) =>
    h("details", {},
      h("summary", {}, chip(attempt.v), ` ${index + 1}. ${verdicts[attempt.v].name} after ${duration(attempt.s)}`),
      attemptSections(attempt))));
}

function drawDetail(row, cell, details) {
  const { name, tone } = verdicts[cell[VERDICT]];
  const siblings = row.cells.map((other) =>
    pill(other === cell, () => openCell(row, other), chip(other[VERDICT], "span", isRed(other)), columnOf(other).name));
  const parts = [
    h("button", { id: "close", type: "button", ariaLabel: "Close", onclick: closeCell }, "×"),
    h("div", {},
      h("h2", { id: "detail-title" }, row.name || row.file.name),
      h("p", { className: "code quiet" }, row.file.path, details.line && `:${details.line}`)),
    h("div", { className: "siblings" }, siblings),
    h("div", { className: `outcome tone-${tone}` },
      h("b", {}, name), ` in ${columnOf(cell).name}`, details.s && ` after ${duration(details.s)}`,
      row.label && h("p", { className: "quiet" }, `The row differs: ${row.label}`),
      remarksOn(cell).map(([, words]) => h("p", { className: "quiet" }, words))),
    recentVerdicts(row, cell),
    section("Cause", details.cause),
    section("Cure", details.cure),
    details.difference && h("section", {}, h("h3", {}, "Values"), differenceView(details.difference)),
    ...attemptSections(details),
    section("Note", details.note),
    attemptList(details.attempts),
    section("Rules", [details.rule, details.placed].filter(Boolean).join("\n")),
    section("Rerun", details.run, copyButton(details.run)),
  ];
  $("#detail").replaceChildren(...parts.filter(Boolean));
}

async function openCell(row, cell) {
  const details = await detailsOf(row, cell);
  writeState({ case: rowId(row), column: columnOf(cell).name });
  drawDetail(row, cell, details);
  $("#detail").hidden = false;
  $("#detail").scrollTop = 0;
  fitTable();
  const button = reveal(row, cell);
  $("tbody .open")?.classList.remove("open");
  button?.classList.add("open");
  focusInTable(button);
  opened = { row, cell, button };
  $("#detail").focus();
}

function closeCell() {
  if (!opened) return;
  $("#detail").hidden = true;
  writeState({ case: "", column: "" });
  opened.button?.classList.remove("open");
  if (opened.button?.isConnected) focusInTable(opened.button);
  opened = null;
}

function openNextRed(step) {
  const reds = view.matches.flatMap((row) =>
    row.cells.filter((cell) => isRed(cell) || cell === opened?.cell).map((cell) => [row, cell]));
  const at = reds.findIndex(([, cell]) => cell === opened?.cell);
  if (reds.length) openCell(...reds.at((at < 0 && step < 0 ? -1 : at + step) % reds.length));
}
