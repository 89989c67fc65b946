// Events per period, stacked by the labels of a symbol channel.
/* global addChart, clipped, colours, element, grey, section */
/* exported drawActivity */

function activitySeries(activity, channel) {
  if (!channel) return [{label: 'events', data: activity.events, backgroundColor: colours[0]}];
  const series = channel.frequent.map((each, rank) =>
    ({label: clipped(each.label, 40), data: each.overTime, backgroundColor: colours[rank]}));
  const rest = activity.events.map((all, i) =>
    series.reduce((left, each) => left - each.data[i], all));
  if (rest.some((count) => count > 0)) {
    series.push({label: '(other or none)', data: rest, backgroundColor: grey});
  }
  return series;
}

function drawActivity({activity, channels, zone}) {
  if (!activity) {
    section('activity', 'Activity over time', 'The store holds no events.');
    return;
  }
  const symbols = channels.filter((each) => each.kind === 'symbol' && each.frequent.length > 0);
  const choice = element('select', {},
    ...symbols.map((each) => element('option', {}, each.name)), element('option', {}, '(nothing)'));
  const telling = symbols.findIndex((each) => each.labels > 1 && each.labels <= 50);
  choice.selectedIndex = telling < 0 ? symbols.length : telling;
  const series = () => activitySeries(activity, symbols[choice.selectedIndex]);

  const parent = section('activity', 'Activity over time',
    `Events per ${activity.period}, by when they start (${zone}).`,
    element('label', {hidden: symbols.length === 0}, 'Colour by ', choice));
  const chart = addChart(parent, 'Events over time', 230, {
    type: 'bar',
    data: {labels: activity.starts, datasets: series()},
    options: {
      barPercentage: 1,
      categoryPercentage: 0.9,
      interaction: {mode: 'index', intersect: false},
      plugins: {
        legend: {display: true, position: 'bottom'},
        tooltip: {filter: (item) => item.raw > 0},
      },
      scales: {
        x: {stacked: true, grid: {display: false}, ticks: {maxRotation: 0, autoSkipPadding: 30}},
        y: {stacked: true, ticks: {precision: 0, maxTicksLimit: 6}},
      },
    },
  });
  choice.onchange = () => {
    chart.data.datasets = series();
    chart.update();
  };
}
