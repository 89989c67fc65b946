// The most surprising episodes, and one of them as a hierarchy of goals above its symbols.
/* global Chart, addChart, clipped, counted, element, section, table */
/* exported drawEpisodes */

// They differ in lightness as well as in hue, so that they stay apart in grey print.
const sources = [
  {name: 'remembered', legend: 'remembered', fill: '#1f5fa8', edge: '#123a68', ink: '#fff'},
  {name: 'guessed', legend: 'remembered guess', fill: '#f0b35c', edge: '#b97a1e', ink: '#1f2933'},
  {name: 'inferred', legend: 'inferred', fill: '#eef1f4', edge: '#a9b2bc', ink: '#45505c'},
];

function labelRuns(chart) {
  const ctx = chart.ctx;
  ctx.save();
  ctx.font = '11px system-ui, sans-serif';
  ctx.textBaseline = 'middle';
  for (const {index, data: bars} of chart.getSortedVisibleDatasetMetas()) {
    const {data: runs, ink} = chart.data.datasets[index];
    ctx.fillStyle = ink;
    bars.forEach((bar, i) => {
      const left = Math.max(bar.base, chart.chartArea.left);
      const room = Math.min(bar.x, chart.chartArea.right) - left - 6;
      if (room < 22) return;
      let length = [...runs[i].label].length;
      while (length > 1 && ctx.measureText(clipped(runs[i].label, length)).width > room) --length;
      ctx.fillText(clipped(runs[i].label, length), left + 3, bar.y);
    });
  }
  ctx.restore();
}

// Ticks at round times of the clock, as seconds since the episode's start.
function clockTicks(episode, {min, max}) {
  const [hours, minutes, seconds] = episode.start.includes('T') ?
    episode.start.slice(11, 19).split(':').map(Number) : [0, 0, Math.floor(episode.epochSeconds)];
  const phase = hours * 3600 + minutes * 60 + seconds + ((episode.epochSeconds % 1) + 1) % 1;
  const step = [1, 5, 15, 60, 300, 900, 3600, 10800, 21600].find((each) => max - min <= 12 * each) ||
    86400 * Math.ceil((max - min) / 86400 / 8);
  const ticks = [];
  for (let at = Math.ceil((min + phase) / step) * step - phase; at <= max; at += step) {
    ticks.push({value: at});
  }
  return ticks;
}

function drawHierarchy(parent, episode, timeZone) {
  const runs = episode.levels.flatMap((level, row) =>
    level.runs.map((run) => ({...run, x: run.seconds, y: String(row)})));
  const length = runs.reduce((most, run) => Math.max(most, run.seconds[1]), 1);
  const day = length > 2 * 86400 ? {month: 'short', day: 'numeric'} : {};
  const clock = (offset, exact) => timeZone === 'simulated' ?
    `${Math.round((episode.epochSeconds + offset) * 1000) / 1000} s` :
    new Date(Math.round((episode.epochSeconds + offset) * 1000)).toLocaleString('en-GB',
      {timeZone, ...day, hour: '2-digit', minute: '2-digit', second: exact ? '2-digit' : undefined});
  const datasets = sources.map((source, order) => ({
    label: source.legend,
    data: runs.filter((run) => run.source === source.name),
    backgroundColor: source.fill,
    borderColor: source.edge,
    ink: source.ink,
    order,
  }));
  const describe = ({raw, dataset}) => `${clock(raw.x[0], true)} to ${clock(raw.x[1], true)}, ${
    dataset.label}${raw.source === 'inferred' ? `, probability ${raw.probability.toFixed(2)}` : ''}`;

  const chart = addChart(parent, `Steps of episode ${episode.id}`, 70 + 44 * episode.levels.length, {
    type: 'bar',
    data: {
      labels: episode.levels.map((level, row) => String(row)),
      datasets: datasets.filter((dataset) => dataset.data.length > 0),
    },
    options: {
      indexAxis: 'y',
      datasets: {bar: {grouped: false, barThickness: 34, borderWidth: 1, borderSkipped: false}},
      plugins: {
        legend: {display: true, position: 'bottom'},
        tooltip: {callbacks: {title: ([item]) => item.raw.label, label: describe}},
      },
      scales: {
        x: {
          min: 0,
          max: length,
          afterBuildTicks: (axis) => Object.assign(axis, {ticks: clockTicks(episode, axis)}),
          ticks: {
            maxRotation: 0,
            callback(at) {
              return clock(at, this.max - this.min <= 180);
            },
          },
        },
        y: {grid: {display: false}, ticks: {callback: (row) => clipped(episode.levels[row].name, 20)}},
      },
    },
    plugins: [{afterDatasetsDraw: labelRuns}],
  });
  zoomOnClick(chart, length);
}

function zoomOnClick(chart, length) {
  chart.options.onClick = (event) => {
    const {x} = chart.scales;
    const {top, bottom, left} = chart.chartArea;
    if (event.y < top || event.y > bottom || event.x < left) return;
    const width = event.native.shiftKey ? length : Math.max((x.max - x.min) / 4, 1);
    const min = Math.max(0, Math.min(x.getValueForPixel(event.x) - width / 2, length - width));
    Object.assign(chart.options.scales.x, {min, max: min + width});
    chart.update();
  };
  chart.update();
}

function drawEpisodes({episodes, zone}) {
  if (episodes.length === 0) return;
  const parent = section('episodes', 'The most surprising episodes',
    'Surprise adds up what is unusual, under the script that each was consolidated with.');
  const story = element('div', {id: 'story'});
  const began = (episode) => episode.start.slice(0, 16).replace('T', ' ');
  const actors = episodes.some((episode) => episode.actor !== null);
  const list = table(['Episode', 'Start', ...(actors ? ['Actor'] : []), 'Steps', 'Mems', 'Surprise'], 3,
    episodes.map((episode, i) => [
      element('button', {onclick: () => show(i)}, `episode ${episode.id}`), began(episode),
      ...(actors ? [episode.actor || ''] : []), episode.steps, episode.mems,
      episode.surprise.toFixed(2)]));
  parent.append(list, story);

  function show(index) {
    const episode = episodes[index];
    [...list.tBodies[0].rows].forEach((row, i) => row.classList.toggle('chosen', i === index));
    story.querySelectorAll('canvas').forEach((canvas) => Chart.getChart(canvas).destroy());
    const cut = episode.shownSteps < episode.steps ?
      ` The first ${episode.shownSteps} of ${counted(episode.steps, 'step')} are shown.` : '';
    story.replaceChildren(element('h3', {}, `Episode ${episode.id}, as it is recalled`),
      element('p', {}, 'Remembered steps come from its mems. The script infers the rest, and may be ' +
        `wrong. Click to zoom in, and shift-click to zoom out.${cut}`));
    drawHierarchy(story, episode, zone);
  }
  show(0);
}
