// The toolbar, the keyboard, and the start.

function toggleFilter(key) {
  const show = state.show.includes(key) ? state.show.filter((other) => other !== key) : [...state.show, key];
  update({ show });
  ($(`#filter-${key}`) ?? $("#search")).focus();
}

function drawToolbar() {
  const pills = Object.entries(FILTERS).map(([key, filter]) => {
    const pressed = state.show.includes(key);
    if (filter.onDemand && !pressed) return null;
    filter.count ??= rows.filter(filter.test).length;
    if (!filter.always && !filter.count && !pressed) return null;
    const button = pill(pressed, () => toggleFilter(key), filter.label, " ", h("small", {}, number(filter.count)));
    return Object.assign(button, { id: `filter-${key}`, disabled: !filter.count && !pressed });
  });
  if (state.cause) pills.push(pill(true, () => update({ cause: "" }), h("span", { className: "code" }, state.cause), "×"));
  $("#filters").replaceChildren(...pills.filter(Boolean));
  if ($("#search").value !== state.q) $("#search").value = state.q;
  for (const entry of document.querySelectorAll("#causes .entry")) entry.ariaPressed = `${entry.title === state.cause}`;
}

function update(changes) {
  writeState(changes);
  view.folds.clear();
  drawToolbar();
  drawMatrix();
  if ($("#matrix").getBoundingClientRect().top < 0) $("#matrix").scrollIntoView();
}

function showOnly(changes) {
  update({ q: "", cause: "", show: [], ...changes });
  if ($("#matrix").getBoundingClientRect().top > innerHeight - 200) $("#matrix").scrollIntoView();
}

function followUrl() {
  readState();
  drawToolbar();
  drawMatrix();
  const row = state.case && rows.find((candidate) => rowId(candidate) === state.case);
  const cell = row && row.cells.find((candidate) => columnOf(candidate).name === state.column);
  if (cell) openCell(row, cell);
  else closeCell();
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape" && opened) closeCell();
  else if (target === $("#search")) {
    if (key !== "ArrowDown" && key !== "Enter") return;
    focusInTable($("tbody .chip") ?? $("tbody button"));
  } else if (key === "/") $("#search").select(), $("#search").focus();
  else if (key === "n" || key === "p") openNextRed(key === "n" ? 1 : -1);
  else if (key.startsWith("Arrow") && target.closest("tbody button")) focusInTable(neighbour(target, key));
  else return;
  event.preventDefault();
}

// A sandboxed viewer refuses storage; the theme then lasts for this visit.
function useTheme(chosen) {
  const root = document.documentElement.dataset;
  if (chosen) root.theme = chosen;
  try {
    if (chosen) localStorage.setItem("irmatrix-theme", chosen);
    root.theme = localStorage.getItem("irmatrix-theme") ?? "";
  } catch {}
}

$("#theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  useTheme((document.documentElement.dataset.theme || system) === "dark" ? "light" : "dark");
};
$("#search").oninput = (event) => update({ q: event.target.value });
$("#empty button").onclick = () => showOnly({});
$("#more").onclick = () => drawMore();
addEventListener("keydown", onKey);
addEventListener("hashchange", followUrl);

useTheme();
drawOverview();
followUrl();
new IntersectionObserver(([end]) => end.isIntersecting && drawMore(), { rootMargin: "1200px" }).observe($("#more"));
new ResizeObserver(() => requestAnimationFrame(fitTable)).observe($("#matrix"));
