// The figures of the report, from the numbers that figures.cpp gives.

const marked = (entry) => (entry.optimistic ? `${entry.name} (leaks)` : entry.name);
const colourOf = (entry) => (entry.control ? GREY : entry.optimistic ? LEAKY : HONEST);

function scoresFigure(family) {
  const entries = family.entries.filter((entry, place) => entry.mean !== null && (place < MOST_ROWS || entry.control || place === family.rivals[0]));
  const draw = () => {
    const reach = (to) => entries.map((entry) => (entry[to] === null ? 0 : Math.abs(entry[to] - entry.mean)));
    const published = entries.map((entry) => entry.published[family.metric] ?? null);
    return {
      traces: [
        dots("measured", entries.map((entry) => entry.mean), entries.map(colourOf),
          { error_x: { array: reach("high"), arrayminus: reach("low"), color: GREY, thickness: 1.2, width: 3 } }),
        dots("published", published, null, { marker: { symbol: "diamond-open", size: 10, color: COLOURS[3], line: { width: 2 } } }),
      ],
      layout: rowLayout(entries.map(marked), { title: family.metric }),
    };
  };
  return figure("Scores", "Means with 95% intervals, best first. Grey is a control, and a diamond a published figure.",
    entries.length > 0 ? [{ draw }] : []);
}

function foldsFigure(family) {
  const entries = family.folds.map((item) => family.entries[item.place]);
  const draw = () => ({
    traces: family.folds.map((item, i) => ({
      type: "box", orientation: "h", x: item.values, y0: i, hoverinfo: "x", boxpoints: item.values.length > 200 ? "outliers" : "all",
      pointpos: 0, jitter: 0.6, line: { width: 1.2 }, marker: { color: colourOf(entries[i]), size: 3 },
    })),
    layout: rowLayout(entries.map(marked), { title: family.metric }),
  });
  return figure("Scores by fold", "A dot for each fold, or each repeat of a single pass.", entries.length > 0 ? [{ draw }] : []);
}

function curveFigures(family) {
  const classes = family.classes.length === 2 ? [family.classes[family.positive]] : family.classes;
  const viewsOf = (pointsOf, xTitle, yTitle) => (family.predictions.length === 0 ? [] : classes).map((name, label) => ({
    name,
    draw: () => linePlot(family.predictions.map(({ place, curves }, i) => {
      const entry = family.entries[place];
      const { hits, misses } = curves[label];
      const style = entry.control ? { colour: GREY, dash: ["dot", "dash", "dashdot"][i % 3] } : { dash: entry.optimistic ? "dash" : "solid" };
      return { name: marked(entry), ...pointsOf(hits, misses), ...style };
    }), { title: xTitle, range: [-0.01, 1.01] }, { title: yTitle, range: [-0.01, 1.02] }),
  }));
  const shares = (counts) => [0, ...counts.map((count) => count / counts.at(-1))];
  const precisions = (hits, misses) => hits.map((count, i) => count / (count + misses[i]));
  const caption = "One class against the rest, over the first repeat's predictions.";
  return [
    figure("ROC curves", caption,
      viewsOf((hits, misses) => ({ x: shares(misses), y: shares(hits) }), "1 - specificity", "sensitivity"), "Class:"),
    figure("Precision-recall curves", caption,
      viewsOf((hits, misses) => ({ x: shares(hits), y: [hits[0] / (hits[0] + misses[0]), ...precisions(hits, misses)], shape: "vh" }),
        "recall", "precision"), "Class:"),
  ];
}

function confusionFigure(family) {
  return figure("Confusion matrix", "Records of the first repeat.", family.predictions.map(({ place, confusion }) => ({
    name: marked(family.entries[place]),
    draw: () => {
      const counts = family.classes.map(() => family.classes.map(() => 0));
      for (const [[label, predicted], count] of confusion) counts[label][predicted] = count;
      const shares = counts.map((row) => {
        const total = row.reduce((a, b) => a + b);
        return row.map((count) => count / (total || 1));
      });
      return heatMap(shares, namedAxis(family.classes, "predicted"), namedAxis(family.classes, "true"),
        { title: "share of the true class", labels: counts.map((row) => row.map(String)), range: [0, 1] });
    },
  })));
}

function gapFigure(family) {
  const gaps = family.gaps.filter((gap) => gap.train !== null && gap.all !== null)
    .sort((a, b) => b.all - b.train - (a.all - a.train)).slice(0, MOST_ROWS);
  const names = ["fitted on training rows", "fitted on all records (leaks)"];
  const draw = () => ({
    traces: [
      segments(gaps.map((gap, i) => [[gap.train, i], [gap.all, i]]), { color: GREY, width: 2 }),
      dots(names[0], gaps.map((gap) => gap.train), HONEST),
      dots(names[1], gaps.map((gap) => gap.all), LEAKY),
    ],
    layout: withLegend(rowLayout(gaps.map((gap) => gap.name), { title: family.metric }), names),
  });
  return figure("The two orders of fitting", "What a pipeline gains by seeing its test rows, largest gap first.",
    gaps.length > 0 ? [{ draw }] : []);
}

/** Grids and sweeps alike, as cells with settings and a score. Leaking variants form a search of their own. */
function searchesOf(family) {
  const grids = family.grids.map(({ place, cells }) => ({ name: marked(family.entries[place]), metric: `inner ${family.metric}`, cells }));
  const sweepName = (entry) => marked({ ...entry, name: entry.table });
  const swept = family.entries.filter((entry) => entry.label !== "");
  const sweeps = distinct(swept.map(sweepName)).map((name) => ({
    name: `${name}, all variants`,
    metric: family.metric,
    cells: swept.filter((entry) => sweepName(entry) === name).map((entry) => ({ label: entry.label, score: entry.mean })),
  }));
  return [...sweeps, ...grids].map((search) => {
    const cells = search.cells.map((cell) => ({ ...cell, settings: parseSettings(cell.label) }));
    return { ...search, cells, keys: variedKeys(cells) };
  });
}

function heatMapFigure(searches) {
  const views = searches.flatMap(({ name, metric, cells, keys }) => {
    const pairs = keys.length === 1 ? [[null, keys[0]]] : keys.flatMap((a, i) => keys.slice(i + 1).map((b) => [a, b]));
    return pairs.map((pair) => ({
      name: `${name}: ${pair.filter(Boolean).join(" by ")}`,
      draw: () => {
        const [rowKey, columnKey] = [...pair].sort((a, b) => levelsOf(cells, b).length - levelsOf(cells, a).length);
        const { rows, columns, scores } = bestScores(cells, rowKey, columnKey);
        return heatMap(scores, namedAxis(columnKey ? columns : [""], columnKey), namedAxis(rows, rowKey),
          { title: metric, labels: scores.map((row) => row.map((score) => score?.toFixed(3) ?? "")) });
      },
    }));
  });
  return figure("Grids and sweeps", "Mean scores. Where further keys vary, a cell shows the best over them.", views);
}

function topFigure(searches) {
  const views = searches.flatMap(({ name, metric, cells, keys }) => keys.filter((key) => /(^|\.)(keep|share)$/.test(key)).map((key) => ({
    name: `${name}: ${key}`,
    draw: () => {
      const other = keys.find((candidate) => candidate !== key && levelsOf(cells, candidate).length <= COLOURS.length);
      const { rows, columns, scores } = bestScores(cells, other, key);
      const isNumeric = columns.every((level) => !Number.isNaN(Number(level)));
      const x = isNumeric ? columns.map(Number) : places(columns);
      return linePlot(rows.map((row, i) => ({ name: other ? `${other}=${row}` : "", x, y: scores[i] })),
        isNumeric ? { title: key } : namedAxis(columns, key), { title: metric }, "lines+markers");
    },
  })));
  return figure("Top-N curves", "The score by how many of the ranked features are kept, at the best of any further keys.", views);
}

function progressFigure(family) {
  const views = family.progress.flatMap(({ place, bands }) => bands.map((band) => ({
    name: `${marked(family.entries[place])}: ${band.name}`,
    draw: () => ({
      traces: [
        { x: band.step, y: band.low, mode: "lines", line: { width: 0 }, hoverinfo: "skip" },
        { x: band.step, y: band.high, mode: "lines", line: { width: 0 }, hoverinfo: "skip", fill: "tonexty", fillcolor: "rgba(43,123,214,0.22)" },
        { x: band.step, y: band.median, mode: "lines", line: { color: HONEST }, hoverinfo: "x+y" },
      ],
      layout: { xaxis: { title: "step" }, yaxis: { title: `${band.name}, over ${band.fits} fits` } },
    }),
  })));
  return figure("Convergence and loss", "The median and the middle 80% of the fits. One that stops early keeps its last value.", views);
}

function featuresFigure(family) {
  const views = family.selections.flatMap(({ place, selectors }) => selectors.map(({ name, fits, features }) => ({
    name: `${marked(family.entries[place])}: ${name}`,
    draw: () => barPlot(features, { title: `share of ${fits} fits`, range: [0, 1] }),
  })));
  return figure("Most often selected features",
    "Over all folds and ensemble members. For a preset, its members with their settings, and what it found of the data.", views);
}

function membersFigure(family) {
  return figure("What the preset chose", "Each member's mean weight in the blend.", family.members.map(({ place, weights }) => ({
    name: marked(family.entries[place]),
    draw: () => barPlot(weights, { title: "weight" }),
  })));
}

function familyFigures(family) {
  const searches = searchesOf(family);
  return [scoresFigure(family), foldsFigure(family), ...curveFigures(family), confusionFigure(family), gapFigure(family),
    heatMapFigure(searches), topFigure(searches), progressFigure(family), membersFigure(family), featuresFigure(family)];
}

function criticalDifferenceFigure(rankings) {
  const views = rankings.map(({ evaluation, names, ranks, critical }) => ({
    name: evaluation,
    draw: () => {
      const order = places(names).sort((a, b) => ranks[a] - ranks[b]).slice(0, MOST_ROWS);
      const sorted = order.map((i) => ranks[i]);
      const reaches = sorted.map((rank) => sorted.findLastIndex((other) => other - rank <= critical));
      const cliques = places(sorted).filter((i) => reaches[i] > i && reaches[i] !== reaches[i - 1]);
      const beside = (n) => Math.max(sorted.at(-1), sorted[0] + critical) + (n + 1) * 0.03 * Math.max(sorted.at(-1) - sorted[0], critical);
      const band = { type: "rect", yref: "paper", y0: 0, y1: 1, x0: sorted[0], x1: sorted[0] + critical,
        fillcolor: "rgba(43,123,214,0.13)", line: { width: 0 }, layer: "below" };
      return {
        traces: [
          segments(cliques.map((first, n) => [[beside(n), first], [beside(n), reaches[first]]]), { color: GREY, width: 4 }),
          dots("mean rank", sorted, HONEST),
        ],
        layout: { ...rowLayout(order.map((i) => names[i]), { title: `mean rank; the critical difference is ${critical.toFixed(2)}` }), shapes: [band] },
      };
    },
  }));
  return figure("Critical-difference diagram",
    `Friedman's and Nemenyi's tests (Demšar 2006, JMLR 7:1), for up to ${MOST_ROWS} pipelines. A bar joins those that do not ` +
    "differ significantly, and the band reaches one critical difference from the best.", views, "Evaluation:");
}

function workersFigure(runs) {
  return figure("Worker utilisation", "The share of each moment spent in tasks that finished.", runs.map((run) => ({
    name: `${run.name}: ${run.workers} × ${run.seconds.toPrecision(3)} s, ${(100 * run.busy).toFixed(0)}% busy`,
    draw: () => {
      const plot = heatMap(run.load, { title: "seconds", showgrid: false },
        { title: "worker", showgrid: false, dtick: run.per_row * Math.ceil(run.load.length / 16) }, { title: "busy", range: [0, 1] });
      const dx = run.seconds / run.load[0].length;
      Object.assign(plot.traces[0], { x0: dx / 2, dx, y0: 0, dy: run.per_row });
      return plot;
    },
  })), "Store:");
}
