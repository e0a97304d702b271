// The kinds of plot. Each function gives Plotly's traces and layout, and escapes the text that it is handed.

const COLOURS = ["#2b7bd6", "#e8790c", "#1fa07a", "#d6407f", "#8d6fdc", "#b39400", "#16a8c7", "#d1493a", "#6ba32b", "#a8764f"];
const [HONEST, LEAKY] = COLOURS;
const GREY = "#8a93a1";
const SHADES = [[0, "#eef4fb"], [0.5, "#7db3e6"], [1, "#12467f"]];
const MOST_ROWS = 30;

const places = (items) => items.map((_, i) => i);
const distinct = (items) => [...new Set(items)];
const shortened = (text) => plain(text.length > 44 ? `${text.slice(0, 18)}…${text.slice(-25)}` : text);

/** Names stand at whole numbers, so that none is mistaken for a number or a date. */
function namedAxis(names, title = "") {
  return { title, tickvals: places(names), ticktext: names.map(shortened), showgrid: false };
}

/** For a plot with one row a name, the first on top. */
function rowLayout(names, xaxis) {
  return { height: 110 + 22 * names.length, xaxis, yaxis: { ...namedAxis(names), range: [names.length - 0.5, -0.5] } };
}

/** `entries` are pairs of a name and a length. */
function barPlot(entries, xaxis) {
  return {
    traces: [{ type: "bar", orientation: "h", x: entries.map(([, length]) => length), y: places(entries), hoverinfo: "x+y", marker: { color: HONEST } }],
    layout: rowLayout(entries.map(([name]) => name), xaxis),
  };
}

/** Puts the legend under a plot, which keeps its own height. */
function withLegend(layout, names) {
  const height = (layout.height ?? 380) - 70;
  const perLine = Math.max(1, Math.floor(520 / (50 + 7 * Math.max(...names.map((name) => shortened(name).length)))));
  const below = 65 + 20 * Math.ceil(names.length / perLine);
  return { ...layout, showlegend: true, height: height + 16 + below, margin: { l: 60, r: 20, t: 16, b: below },
    legend: { orientation: "h", x: 0, y: -52 / height, yanchor: "top" } };
}

/** Each of `lines` has a name, x, y, and perhaps a dash. */
function linePlot(lines, xaxis, yaxis, mode = "lines") {
  const traces = lines.map((line, i) => ({
    name: shortened(line.name), x: line.x, y: line.y, mode,
    line: { color: line.colour ?? COLOURS[i % COLOURS.length], width: 1.8, dash: line.dash, shape: line.shape },
  }));
  return { traces, layout: lines.length > 1 || lines[0].name ? withLegend({ xaxis, yaxis }, lines.map((line) => line.name)) : { xaxis, yaxis } };
}

/** `labels`, where given, are written in the cells if there is room. */
function heatMap(shades, xaxis, yaxis, { title, labels = null, range = null }) {
  const values = shades.flat().filter((value) => value !== null);
  const [zmin, zmax] = range ?? [Math.min(...values), Math.max(...values)];
  const hasRoom = labels !== null && shades[0].length <= 15 && shades.length <= MOST_ROWS;
  const annotations = !hasRoom ? [] : labels.flatMap((row, y) => row.map((text, x) => ({
    x, y, text, showarrow: false,
    font: { size: row.length > 8 ? 9 : 12, color: shades[y][x] - zmin > 0.65 * (zmax - zmin) ? "#fff" : "#1d2430" },
  }))).filter((annotation) => annotation.text !== "");
  return {
    traces: [{ type: "heatmap", z: shades, text: labels ?? undefined, hoverinfo: labels ? "x+y+text" : "x+y+z", zmin, zmax,
      colorscale: SHADES, colorbar: { thickness: 12, outlinewidth: 0, title: { text: plain(title), side: "right" } } }],
    layout: { height: Math.max(300, 160 + 22 * Math.min(shades.length, MOST_ROWS)), annotations, xaxis,
      yaxis: { ...yaxis, autorange: "reversed" } },
  };
}

function dots(name, x, colour, extra = {}) {
  return { name, x, y: places(x), mode: "markers", hoverinfo: "x+y+name", marker: { color: colour, size: 9 }, ...extra };
}

/** Lines between pairs of points, as one trace. */
function segments(pairs, line) {
  return { x: pairs.flatMap(([a, b]) => [a[0], b[0], null]), y: pairs.flatMap(([a, b]) => [a[1], b[1], null]),
    mode: "lines", hoverinfo: "skip", showlegend: false, line };
}

/** "c=8,features=kmer(k=3,normalize=false)" as a Map. */
function parseSettings(label) {
  const settings = new Map();
  let depth = 0;
  let key = null;
  for (const piece of label.split(",")) {
    const equals = piece.indexOf("=");
    if (depth === 0 && equals > 0) settings.set((key = piece.slice(0, equals)), piece.slice(equals + 1));
    else if (key !== null) settings.set(key, `${settings.get(key)},${piece}`);
    depth += piece.split("(").length - piece.split(")").length;
  }
  return settings;
}

/** The values of a key among `cells`, numbers in order. */
function levelsOf(cells, key) {
  return distinct(cells.map((cell) => cell.settings.get(key) ?? "n/a")).sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .sort((a, b) => a - b || 0);
}

function variedKeys(cells) {
  return distinct(cells.flatMap((cell) => [...cell.settings.keys()])).filter((key) => levelsOf(cells, key).length > 1);
}

/** For each pair of levels, the best score over all other keys. Without `rowKey` there is one row. */
function bestScores(cells, rowKey, columnKey) {
  const [rows, columns] = [rowKey, columnKey].map((key) => levelsOf(cells, key));
  const scores = rows.map(() => columns.map(() => null));
  for (const { settings, score } of cells.filter((cell) => cell.score !== null)) {
    const row = scores[rows.indexOf(settings.get(rowKey) ?? "n/a")];
    const column = columns.indexOf(settings.get(columnKey) ?? "n/a");
    row[column] = Math.max(row[column] ?? score, score);
  }
  return { rows, columns, scores };
}
