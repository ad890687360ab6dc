// Two values that differ, side by side, and the plot of a series.

function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

const shortNumber = (value) => `${Number(value.toPrecision(3))}`;

// Each line is { name, points: [[x, y], ...] }. A y that is not a number leaves a gap.
// The y axis takes in `range` as well as the points.
function plot(title, lines, { logarithmic = false, xName = "", xText = shortNumber, yText = shortNumber, range = [], dots, mark } = {}) {
  const [width, height, left, bottom, margin] = [440, 170, 58, 22, 8];
  const usable = (y) => typeof y === "number" && (!logarithmic || y > 0);
  const points = lines.flatMap((line) => line.points);
  const ys = points.map(([, y]) => y).filter(usable);
  if (!ys.length) return null;
  const [x0, x1] = [Math.min, Math.max].map((pick) => pick(...points.map(([x]) => x)));
  const [y0, y1] = [Math.min(...ys, ...range), Math.max(...ys, ...range)];
  const warp = logarithmic ? Math.log10 : (y) => y;
  const share = (value, low, high) => (high > low ? (value - low) / (high - low) : 0.5);
  const across = (x) => left + share(x, x0, x1) * (width - left - margin);
  const up = (y) => height - bottom - share(warp(y), warp(y0), warp(y1)) * (height - bottom - margin);
  const path = (line) => line.points.map(([x, y], index) =>
    !usable(y) ? "" : `${usable(line.points[index - 1]?.[1]) ? "L" : "M"}${across(x)},${up(y)}h0`).join("");
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  return h("figure", { className: "plot" },
    h("figcaption", {}, h("span", { className: "code" }, title), logarithmic && h("small", {}, "logarithmic"),
      lines.length > 1 && lines.map(({ name }, index) => h("small", { className: `key line-${index % 6}` }, name))),
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `A plot of ${title}` },
      svg("path", { class: "axes", d: `M${left},${margin}V${height - bottom}H${width - margin}` }),
      mark !== undefined && svg("path", { class: "marker", d: `M${across(mark)},${margin}V${height - bottom}` }),
      label(left - 6, up(y1) + 4, "end", yText(y1)),
      y1 > y0 && label(left - 6, up(y0) + 2, "end", yText(y0)),
      label(left, height - 6, "start", xText(x0)),
      label((left + width) / 2, height - 6, "middle", xName),
      label(width - margin, height - 6, "end", xText(x1)),
      lines.map((line, index) => svg("path", { class: `line line-${index % 6}`, d: path(line) })),
      dots && x1 - x0 < 60 && lines.map((line, index) => line.points.map(([x, y]) =>
        svg("circle", { class: `line-${index % 6}`, cx: across(x), cy: up(y), r: 2.5 },
          svg("title", {}, `${line.name ?? ""} ${yText(y)} after ${xText(x)}`))))));
}

function seriesPlot({ call, points }, sides) {
  const ys = points.flatMap(([, a, b]) => [a, b]).filter((y) => y !== null);
  const logarithmic = Math.min(...ys) > 0 && Math.max(...ys) > 100 * Math.min(...ys);
  const lines = sides.map(({ column }, side) => ({ name: column, points: points.map((one) => [one[0], one[side + 1]]) }));
  return plot(call, lines, { logarithmic, xName: "step", xText: number });
}

function sidesTable({ first, sides }) {
  const row = (name, texts, role = "cell") =>
    h("div", { role: "row", className: role === "cell" && texts[0] !== texts[1] ? "unequal" : "" },
      h("span", { role: "rowheader" }, name), texts.map((text) => h("span", { role }, text ?? "")));
  const count = Math.max(...sides.map(({ elements }) => elements.length));
  return h("div", { className: "sides", role: "table" },
    row("", sides.map(({ column }) => column), "columnheader"),
    row("dtype", sides.map(({ dtype }) => dtype)),
    row("shape", sides.map(({ shape, summarised }) => (summarised ? `${shape}, summarised` : shape))),
    Array.from({ length: count }, (_, index) => row(`[${first + index}]`, sides.map(({ elements }) => elements[index]))));
}

// An error of zero has no place on a logarithmic axis, and neither has an infinite one.
function opsView({ op, errors }) {
  const ceiling = Math.max(1, ...errors.map(([, error]) => error ?? 0));
  const points = errors.map(([at, error]) => [at, Math.max(error ?? ceiling, 1e-9)]);
  const row = (name, text) => h("p", {}, h("span", { className: "quiet" }, `${name} `), h("span", { className: "code" }, text));
  return h("div", { className: "difference" },
    h("div", {},
      row("First op that differs:", `${op.type}, op ${op.number} of ${op.in}`),
      row("Reads:", op.inputs.join(", ") || "no tensor"),
      op.changed_parameters.length > 0 && row("Parameters that differ:", op.changed_parameters.join(", ")),
      op.error !== null && row("Largest error:", shortNumber(op.error))),
    plot("error, as a share of each result", [{ points }], { logarithmic: true, xName: "op", xText: number, mark: op.number }));
}

function differenceView(difference) {
  if (difference?.op) return opsView(difference);
  return difference?.sides && h("div", { className: "difference" },
    h("div", {}, h("p", { className: "code" }, difference.call), sidesTable(difference)),
    difference.series && seriesPlot(difference.series, difference.sides));
}
