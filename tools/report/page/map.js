// Draws one view of a map, in which a pixel covers the same distance across as it does upwards.
/* global cellsOf, element, grouped, metresPerDegree, rounded, shape, swatch */
/* exported viewOf, projectionOf, paintMap, shadeKey */

const mapShades = ['#b3bcc6', '#8a96a3', '#626f7d', '#3d4955', '#151c24'];

// The view that fits the bounds: its centre, and the units of y in a pixel.
function viewOf(ground, {x, y}, width, height) {
  const centre = {x: x[0] / 2 + x[1] / 2, y: y[0] / 2 + y[1] / 2};
  const spans = [(x[1] - x[0]) / ground.stretch(centre.y), y[1] - y[0]];
  const unit = Math.max(...spans) === 0 ? ground.leastSpan / height :
    Math.max((spans[0] + ground.side) / (width - 36), (spans[1] + ground.side) / (height - 36));
  return {...centre, unit};
}

function projectionOf(ground, view, width, height) {
  const across = view.unit * ground.stretch(view.y);
  const pointAt = (left, top) =>
    ({x: view.x + (left - width / 2) * across, y: view.y - (top - height / 2) * view.unit});
  // Whatever is far outside is drawn just outside.
  const near = (pixel, size) => Math.max(-50, Math.min(pixel, size + 50));
  const [low, high] = [pointAt(0, height), pointAt(width, 0)];
  return {
    width,
    height,
    unit: view.unit,
    pointAt,
    bounds: {x: [low.x, high.x], y: [low.y, high.y]},
    left: (x) => near(width / 2 + (x - view.x) / across, width),
    top: (y) => near(height / 2 - (y - view.y) / view.unit, height),
  };
}

// 1, 2 or 5 times a power of ten.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) || 10);
}

function paintGrid(ground, {bounds, width, height, left, top}) {
  const ticks = (part, pixels, room) => {
    const [low, high] = bounds[part];
    const step = roundStep((high - low) * room / pixels);
    const first = Math.ceil(low / step);
    return Array.from({length: Math.floor(high / step) - first + 1}, (none, i) => (first + i) * step)
      .filter((value) => !ground.isGeo || part === 'x' || Math.abs(value) <= 90)
      .map((value) => [value, ground.valueName(part, value, step)]);
  };
  const line = (d) => shape('path', {class: 'grid', d});
  const [across, upwards] = [ticks('x', width, 75), ticks('y', height, 55)];
  return {
    lines: [...across.map(([x]) => line(`M${left(x)} 0V${height}`)),
      ...upwards.map(([y]) => line(`M0 ${top(y)}H${width}`))],
    names: [
      ...across.filter(([x, name]) => Math.abs(left(x) - width / 2) < width / 2 - 3.5 * name.length)
        .map(([x, name]) => shape('text', {class: 'x', x: left(x), y: height - 4}, name)),
      ...upwards.filter(([y]) => top(y) > 14 && top(y) < height - 18)
        .map(([y, name]) => shape('text', {class: 'y', x: 3, y: top(y) - 3}, name))],
  };
}

// The counts that each shade stands for. They grow by powers.
function shadeSteps({all}) {
  const counts = all.map(({events}) => events).sort((a, b) => a - b);
  const [least, most] = [counts[0], counts[counts.length - 1]];
  const base = [2, 4, 10, 100].find((each) => each ** mapShades.length > most) || 1000;
  const steps = mapShades.map((shade, i) => ({least: Math.max(base ** i, least), most: Math.min(base ** (i + 1) - 1, most)}))
    .filter((step) => step.least <= step.most);
  return steps.map((step, i) => ({...step,
    shade: mapShades[steps.length > 1 ? Math.round(i * (mapShades.length - 1) / (steps.length - 1)) : 3]}));
}

function shadeKey(cells) {
  return ['Events in a cell:', ...shadeSteps(cells).map(({least, most, shade}) =>
    element('span', {}, swatch(shade), grouped(least), most > least ? `–${grouped(most)}` : ''))];
}

function paintCells(cells, {left, top}) {
  const outline = ({x, y}) => `M${left(x)} ${top(y)}H${left(x + cells.width)}V${top(y + cells.height)}H${left(x)}Z`;
  return shadeSteps(cells).map(({least, most, shade}) => shape('path', {class: 'cells', fill: shade,
    d: cells.all.filter(({events}) => events >= least && events <= most).map(outline).join('')}));
}

// In pixels, and large enough to see.
function rectangleOf({x, y}, {left, top}) {
  const width = Math.max(left(x[1]) - left(x[0]), 10);
  const height = Math.max(top(y[0]) - top(y[1]), 10);
  return {x: (left(x[0]) + left(x[1]) - width) / 2, y: (top(y[0]) + top(y[1]) - height) / 2, width, height};
}

function paintPlaces(boxes, mapWidth) {
  const numbered = [];
  for (const {place, x, y, width, height} of boxes) {
    const beside = x + width + 22 < mapWidth ? x + width + 11 : x - 11;
    const at = {x: width < 24 || height < 16 ? beside : x + width / 2, y: y + height / 2 + 4};
    const isFree = numbered.every((other) => Math.abs(other.x - at.x) > 24 || Math.abs(other.y - at.y) > 13);
    if (isFree && numbered.length < 24) numbered.push({...at, id: place.id});
  }
  return [
    ...boxes.map(({place, ...box}) =>
      shape('rect', {...box, 'class': 'place', 'data-node': place.id, 'color': place.colour})).reverse(),
    ...numbered.map(({id, ...at}) => shape('text', {...at, class: 'node'}, id))];
}

function paintScale({unit, width}) {
  const metres = roundStep(40 * unit * metresPerDegree);
  const length = metres / metresPerDegree / unit;
  return [shape('path', {class: 'scale', d: `M${width - 10 - length} 20v5h${length}v-5`}),
    shape('text', {class: 'x', x: width - 10 - length / 2, y: 17},
      metres >= 1000 ? `${grouped(metres / 1000)} km` : `${rounded(metres)} m`)];
}

// Returns what was drawn: the cells, and the boxes of the places in view, the busiest first.
function paintMap(picture, ground, places, projection) {
  const {bounds, width, height, unit} = projection;
  const cells = cellsOf(ground, bounds, 4 * unit);
  const boxes = places.map((place) => ({place, ...rectangleOf(place, projection)})).filter((box) =>
    box.x < width && box.x + box.width > 0 && box.y < height && box.y + box.height > 0);
  const grid = paintGrid(ground, projection);
  picture.replaceChildren(...grid.lines, ...paintCells(cells, projection), ...paintPlaces(boxes, width),
    ...grid.names, ...(ground.isGeo ? paintScale(projection) : []));
  return {cells, boxes};
}
