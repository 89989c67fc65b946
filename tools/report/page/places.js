// A map of where events happened, with the boxes that a field has learned over it.
/* global addChart, clipped, colours, counted, element, rounded, section, table */
/* exported drawPlaces */

// Runs `paint` with a function that turns ranges of x and y into a rectangle of pixels.
function paintPlot({ctx, chartArea, scales}, paint) {
  ctx.save();
  ctx.beginPath();
  ctx.rect(chartArea.left, chartArea.top, chartArea.width, chartArea.height);
  ctx.clip();
  paint(ctx, (x, y, least) => {
    const [left, right] = x.map((value) => scales.x.getPixelForValue(value));
    const [bottom, top] = y.map((value) => scales.y.getPixelForValue(value));
    const width = Math.max(right - left, least);
    const height = Math.max(bottom - top, least);
    return [(left + right - width) / 2, (top + bottom - height) / 2, width, height];
  });
  ctx.restore();
}

function paintDensity(chart, {edges: [first, second], events}, across) {
  const most = events.reduce((a, b) => Math.max(a, b));
  paintPlot(chart, (ctx, rectangle) => events.forEach((count, cell) => {
    if (count === 0) return;
    const i = Math.floor(cell / (second.length - 1));
    const j = cell % (second.length - 1);
    const ranges = [first.slice(i, i + 2), second.slice(j, j + 2)];
    ctx.fillStyle = `rgba(40, 52, 66, ${0.06 + 0.6 * (Math.log1p(count) / Math.log1p(most)) ** 2})`;
    ctx.fillRect(...rectangle(ranges[across], ranges[1 - across], 2));
  }));
}

function paintBoxes(chart, places) {
  paintPlot(chart, (ctx, rectangle) => {
    ctx.font = 'bold 11px system-ui, sans-serif';
    ctx.lineJoin = 'round';
    for (const place of [...places].reverse()) {
      const box = rectangle(place.x, place.y, 5);
      ctx.lineWidth = 1.5;
      ctx.strokeStyle = place.colour;
      ctx.fillStyle = `${place.colour}22`;
      ctx.fillRect(...box);
      ctx.strokeRect(...box);
    }
    ctx.textAlign = 'center';
    ctx.textBaseline = 'middle';
    ctx.lineWidth = 3;
    ctx.strokeStyle = '#fff';
    ctx.fillStyle = '#1f2933';
    for (const place of places.slice(0, 12)) {
      const [left, top, width, height] = rectangle(place.x, place.y, 5);
      ctx.strokeText(place.id, left + width / 2, top + height / 2);
      ctx.fillText(place.id, left + width / 2, top + height / 2);
    }
  });
}

function drawMap(parent, channel, places) {
  const across = channel.kind === 'geo' ? 1 : 0;
  const axis = (part) => {
    const edges = channel.density.edges[part];
    const ends = places.flatMap((place) => (part === across ? place.x : place.y));
    const low = Math.min(edges[0], ...ends);
    const high = Math.max(edges[edges.length - 1], ...ends);
    const margin = high / 50 - low / 50;
    return {
      min: low - margin,
      max: high + margin,
      ticks: {includeBounds: false, maxTicksLimit: 9},
      title: {display: true, text: channel.parts[part].name},
    };
  };
  const middle = ([low, high]) => low / 2 + high / 2;
  const describe = ({dataIndex}) => {
    const place = places[dataIndex];
    return [`node ${place.id}`, ...place.labels, counted(place.events, 'event')].join(', ');
  };
  addChart(parent, `Map of ${channel.name}`, 400, {
    type: 'scatter',
    data: {datasets: [{data: places.map((place) => ({x: middle(place.x), y: middle(place.y)}))}]},
    options: {
      elements: {point: {radius: 0, hitRadius: 14}},
      interaction: {mode: 'nearest'},
      plugins: {tooltip: {displayColors: false, callbacks: {label: describe}}},
      scales: {x: axis(across), y: axis(1 - across)},
    },
    plugins: [{
      beforeDatasetsDraw(chart) {
        paintDensity(chart, channel.density, across);
        paintBoxes(chart, places);
      },
    }],
  });
}

function drawField(field, channel, id) {
  const names = [...new Set(field.places.map((place) => place.labels.join(', ')))];
  const places = field.places.map((place, rank) => {
    const kind = names.length > 1 ? names.indexOf(place.labels.join(', ')) : rank;
    return {...place, colour: colours[kind % colours.length]};
  });
  const shown = places.length < field.nodes ? `, of which the ${places.length} busiest are drawn` : '';
  const parent = section(id, `Learned places: ${field.name}`,
    `${counted(field.nodes, 'node')}${shown}. Darker ground has more events.`);
  const map = element('div', {});
  const isGeo = channel.kind === 'geo';
  const range = (ends) => ends.map((end) => rounded(end, isGeo ? 7 : 4)).join('..');
  const covers = ({x, y}) => (isGeo ? [y, x] : [x, y]).map(range).join(', ');
  const rows = places.slice(0, 12).map((place) => {
    const swatch = element('span', {}, '■ ');
    swatch.style.color = place.colour;
    return [element('span', {className: 'node'}, swatch, place.id),
      clipped(place.labels.join(', '), 40) || covers(place),
      place.events.toLocaleString('en')];
  });
  parent.append(element('div', {className: 'split'}, map,
    table(['Node', 'Covers', 'Events'], 1, rows)));
  drawMap(map, channel, places);
}

function drawPlaces({channels, fields}) {
  const mapped = fields.filter((field) => channels[field.channel].density);
  mapped.forEach((field, i) => drawField(field, channels[field.channel], `places-${i}`));
  channels.forEach((channel, i) => {
    const position = channel.density && (channel.kind === 'geo' || channel.dimensions <= 3);
    if (!position || mapped.some((field) => field.channel === i)) return;
    const hint = ' No field has learned places from this channel.';
    drawMap(section(`map-${i}`, `Map: ${channel.name}`, `Darker ground has more events.${hint}`),
      channel, []);
  });
}
