// Elements, sortable tables and the frame of a figure. Users' text enters the page as text nodes only.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}

function shown(value) {
  if (typeof value !== "number") return value ?? "";
  if (value !== 0 && Math.abs(value) < 5e-5) return value.toExponential(1);
  return value.toFixed(Math.abs(value) >= 10 ? 1 : 4);
}

/** Each column has a `title` and a `value` of a row, and may have a `text` for it. Empty ones are left out. */
function sortableTable(allColumns, rows, classOf = () => "") {
  const columns = allColumns.filter((column) => rows.some((row) => (column.value(row) ?? "") !== ""));
  const kinds = columns.map((column) => (rows.some((row) => typeof column.value(row) === "number") ? "number" : ""));
  const lines = rows.map((row) => ({
    row,
    node: element("tr", { className: classOf(row) },
      columns.map((column, i) => element("td", { className: kinds[i] }, (column.text ?? shown)(column.value(row))))),
  }));
  const body = element("tbody", {}, lines.map((line) => line.node));
  const heads = columns.map((column, i) => {
    const isNumeric = kinds[i] === "number";
    const onclick = () => {
      const isDescending = heads[i].ariaSort ? heads[i].ariaSort === "ascending" : isNumeric;
      const compare = (a, b) => {
        const missing = isNumeric ? (typeof a !== "number") - (typeof b !== "number") : 0;
        const order = isNumeric ? a - b : shown(a).localeCompare(shown(b), "en", { numeric: true });
        return missing || (isDescending ? -order : order) || 0;
      };
      for (const head of heads) head.ariaSort = null;
      heads[i].ariaSort = isDescending ? "descending" : "ascending";
      lines.sort((a, b) => compare(column.value(a.row), column.value(b.row)));
      body.append(...lines.map((line) => line.node));
    };
    return element("th", { className: kinds[i] }, element("button", { onclick }, column.title));
  });
  return element("div", { className: "scroll", tabIndex: 0 },
    element("table", {}, element("thead", {}, element("tr", {}, heads)), body));
}

function picker(label, names, onchange) {
  const select = element("select", { onchange: () => onchange(select.selectedIndex) },
    names.map((name) => element("option", {}, name)));
  return names.length > 1 ? element("label", {}, `${label} `, select) : element("span", {}, `${label} ${names[0]}`);
}

/** Plotly reads a few HTML tags in any text. */
function plain(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

async function loadLibrary() {
  const text = atob(document.getElementById("library").textContent);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const source = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.head.append(element("script", { textContent: await new Response(source).text() }));
}

const library = loadLibrary();

/** `views` each have a `name`, and a `draw` that gives Plotly's traces and layout. Null without any. */
function figure(title, caption, views, label = "Pipeline:") {
  if (views.length === 0) return null;
  const plot = element("div", { className: "plot" });
  const show = async (index) => {
    await library;
    const { traces, layout } = views[index].draw();
    const axis = (own) => ({ automargin: true, zeroline: false, gridcolor: "#dde1e8", ...own,
      title: { text: plain(own.title ?? ""), standoff: 8 } });
    await Plotly.newPlot(plot, traces, {
      height: 380,
      margin: { l: 60, r: 20, t: 16, b: 50 },
      font: { size: 12, color: "#1d2430" },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      hoverlabel: { namelength: -1 },
      showlegend: false,
      ...layout,
      xaxis: axis(layout.xaxis),
      yaxis: axis(layout.yaxis),
    }, { displayModeBar: false, responsive: true });
    plot.dataset.drawn = index;
  };
  const onclick = () => Plotly.downloadImage(plot, {
    format: "svg", filename: title.toLowerCase().replaceAll(" ", "-"), width: null, height: null });
  show(0);
  return element("figure", {},
    element("figcaption", {}, element("h3", {}, title), element("p", {}, caption)),
    element("div", { className: "tools" },
      views[0].name === undefined ? null : picker(label, views.map((view) => view.name), show),
      element("button", { onclick }, "Save as SVG")),
    plot);
}
