// Counts in a row of bins as stacked bars, above a table of the same counts.
/* global Chart, element, valuesTable */
/* exported addBars */

// `bins` has the `heading` and `names` of the bins, and `ticks(most)`, which gives positions in bins
// with their lines of text. Returns a function that shows a list of {label, colour, counts}.
function addBars(parent, description, height, bins) {
  const canvas = element('canvas', {role: 'img', ariaLabel: description});
  const frame = element('div', {className: 'chart'}, canvas);
  frame.style.height = `${height}px`;
  parent.append(frame);

  let ticks = [];
  const chart = new Chart(canvas, {
    type: 'bar',
    options: {
      datasets: {bar: {barPercentage: 1, categoryPercentage: 0.9, minBarLength: 2, maxBarThickness: 80}},
      interaction: {mode: 'index', intersect: false},
      plugins: {
        tooltip: {
          filter: (item) => item.raw.y > 0,
          callbacks: {title: (items) => items.slice(0, 1).map((item) => bins.names[item.dataIndex])},
        },
      },
      scales: {
        x: {
          type: 'linear',
          min: 0,
          max: bins.names.length,
          offset: false,
          stacked: true,
          grid: {offset: false},
          afterBuildTicks(axis) {
            ticks = bins.ticks(Math.max(3, Math.floor(axis.chart.width / 70)));
            axis.ticks = ticks.map(({at}) => ({value: at}));
          },
          ticks: {maxRotation: 0, autoSkip: false, callback: (at, i) => ticks[i].lines},
        },
        y: {stacked: true, ticks: {precision: 0, maxTicksLimit: Math.floor(height / 35)}},
      },
    },
  });

  let shown = [];
  const refreshTable = valuesTable(parent, 'Table of values', () => [
    [bins.heading, ...shown.map((each) => each.label)],
    `w${'n'.repeat(shown.length)}`,
    bins.names.map((name, i) => [name, ...shown.map((each) => each.counts[i])])]);
  return (series) => {
    shown = series;
    // An empty bin has no bar, so that the least height marks only those with a count.
    chart.data.datasets = series.map(({label, colour, counts}) =>
      ({label, backgroundColor: colour, data: counts.map((count, i) => ({x: i + 0.5, y: count || null}))}));
    chart.update();
    refreshTable();
  };
}
