// Lays the page out: the answer, then one evaluation of one data set at a time.

function answerBox([headline, ...points]) {
  return element("section", { className: "answer" }, element("h2", {}, headline),
    points.length > 0 ? element("ul", {}, points.map((point) => element("li", {}, point))) : null);
}

const significance = (lead) => (lead ? (lead.significant ? "yes" : "no") : null);

function winnersTable(families) {
  const rival = (family, place) => family.entries[family.rivals[place]];
  const control = (family) => family.entries[family.controls[0]];
  return sortableTable([
    { title: "data", value: (family) => family.data },
    { title: "evaluation", value: (family) => family.evaluation },
    { title: "winner", value: (family) => rival(family, 0) && marked(rival(family, 0)) },
    { title: "metric", value: (family) => family.metric },
    { title: "score", value: (family) => rival(family, 0)?.mean },
    { title: "lead over second", value: (family) => rival(family, 1)?.lead.difference },
    { title: "significant", value: (family) => significance(rival(family, 1)?.lead) },
    { title: "best control", value: (family) => control(family)?.name },
    { title: "lead over it", value: (family) => control(family)?.lead?.difference },
    { title: "significant", value: (family) => significance(control(family)?.lead) },
  ], families);
}

function entriesTable(family) {
  const measured = (entry, value) => entry.obstacle || (value === null ? "undefined" : value);
  const published = (metric) => ({ title: `published ${metric}`, value: (entry) => entry.published[metric] });
  const others = distinct(family.entries.flatMap((entry) => Object.keys(entry.metrics))).filter((metric) => metric !== family.metric);
  const winner = family.entries[family.rivals[0]];
  return sortableTable([
    { title: "pipeline", value: marked },
    { title: family.metric, value: (entry) => measured(entry, entry.mean) },
    published(family.metric),
    { title: "95% from", value: (entry) => entry.low },
    { title: "to", value: (entry) => entry.high },
    { title: "behind winner", value: (entry) => entry.lead?.difference },
    { title: "adjusted p", value: (entry) => entry.lead?.p },
    { title: "Wilcoxon p", value: (entry) => entry.lead?.wilcoxon },
    ...others.flatMap((metric) => [{ title: metric, value: (entry) => measured(entry, entry.metrics[metric]) }, published(metric)]),
    { title: "n", value: (entry) => entry.n, text: String },
  ], family.entries, (entry) => [entry === winner && "winner", entry.control && "control", entry.optimistic && "optimistic"].filter(Boolean).join(" "));
}

function familyDetails(family) {
  return [
    entriesTable(family),
    element("p", { className: "hint" }, "A heading sorts its column. Figures show the best pipelines that they apply to."),
    element("div", { className: "figures" }, familyFigures(family)),
    element("h2", {}, "Methods"),
    element("p", { id: "methods" }, family.methods),
  ];
}

function layOut({ stores, families, rankings, runs, notes }) {
  document.title = `${stores.join(", ")}: seqsweep report`;
  const details = element("div", { id: "details" });
  const opening = (rankings.length > 0 ? rankings : families).slice(0, 1);
  const show = (index) => {
    for (const plot of details.querySelectorAll("[data-drawn]")) Plotly.purge(plot);
    const family = families[index];
    details.replaceChildren(...(opening.includes(family) ? [] : [answerBox(family.answer)]), ...familyDetails(family));
  };
  const section = (title, ...parts) => (parts[0] ? [element("h2", {}, title), ...parts] : []);
  const names = families.map((family) => `${family.data}, ${family.evaluation}`);
  const scope = rankings.length === 0 && families.length > 1 ? `. First: ${names[0]}` : "";
  document.querySelector("main").append(element("div", {},
    element("h1", {}, `seqsweep report on ${stores.join(", ")}${scope}`),
    [...opening, ...rankings.slice(1)].map((item) => answerBox(item.answer)),
    notes.length > 0 ? element("ul", { className: "notes scroll" }, notes.map((note) => element("li", {}, note))) : null,
    section("Winners", families.length > 1 && winnersTable(families)),
    section("Across data sets", criticalDifferenceFigure(rankings)),
    families.length > 0 ? element("h2", {}, picker("Results on", names, show)) : null,
    details,
    section("The runs", workersFigure(runs))));
  if (families.length > 0) show(0);
}

layOut(JSON.parse(document.getElementById("results").textContent));
