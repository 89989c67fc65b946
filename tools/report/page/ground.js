// The geometry of a map: where a channel's events lie, and which part of that to show first.
// x grows to the right and y upwards. On the globe x is the longitude, counted on past 180.
/* global rounded */
/* exported groundOf, boundsOf, cellsOf, metresPerDegree */

const metresPerDegree = 111195;

function withinHalfTurn(longitude) {
  return longitude - 360 * Math.floor((longitude + 180) / 360);
}

// The middle of the widest stretch of longitude without an event, where the globe can be cut.
function emptiestLongitude(longitudes) {
  const sorted = longitudes.map(withinHalfTurn).sort((a, b) => a - b);
  const gaps = sorted.map((each, i) => each - (i > 0 ? sorted[i - 1] : sorted[sorted.length - 1] - 360));
  const widest = gaps.reduce((best, gap, i) => (gap > gaps[best] ? i : best), 0);
  return sorted[widest] - gaps[widest] / 2;
}

function boundsOf(points) {
  const range = (part) => points.reduce(([low, high], point) =>
    [Math.min(low, point[part]), Math.max(high, point[part])], [Infinity, -Infinity]);
  return {x: range('x'), y: range('y')};
}

function eventsIn(points) {
  return points.reduce((sum, point) => sum + point.events, 0);
}

function medianOf(points, part) {
  let left = eventsIn(points) / 2;
  return [...points].sort((a, b) => a[part] - b[part]).find(({events}) => (left -= events) <= 0)[part];
}

// Strays are the few events that lie ten times as far from the middle as any of the rest. A receiver
// without a fix reports 0, 0 for as long as that lasts, so any number there are strays unless the
// rest come near.
function straysOf({points, isGeo, side, stretch, leastSpan}) {
  const isUnfixed = ({x, y}) => isGeo && Math.abs(withinHalfTurn(x)) <= side && Math.abs(y) <= side;
  const fixed = points.filter((point) => !isUnfixed(point));
  if (fixed.length === 0) return [];
  const middle = {x: medianOf(fixed, 'x'), y: medianOf(fixed, 'y')};
  const distance = ({x, y}) => Math.hypot((x - middle.x) / stretch(middle.y), y - middle.y);
  const reach = (point) => (isGeo ? Math.max(distance(point), leastSpan) : distance(point) || Infinity);
  fixed.sort((a, b) => distance(a) - distance(b));
  let outside = eventsIn(fixed);
  const few = Math.max(outside / 50, Math.min(outside / 10, 3), outside >= 5 ? 1 : 0);
  const last = fixed.findIndex((point, i) => {
    outside -= point.events;
    return i === fixed.length - 1 || (outside <= few && distance(fixed[i + 1]) > 10 * reach(point));
  });
  return [...fixed.slice(last + 1), ...points.filter((point) => isUnfixed(point) && distance(point) > 2 * reach(fixed[last]))];
}

function groundOf(channel) {
  const {side, cells} = channel.ground;
  const isGeo = channel.kind === 'geo';
  const cut = isGeo && emptiestLongitude(cells.map((cell) => cell[1]));
  const turnsTo = (longitude) => -360 * Math.floor((longitude - cut) / 360);
  // Differences between larger numbers would overflow.
  const bounded = (value) => Math.max(-1e300, Math.min(value, 1e300));
  const ground = {
    isGeo,
    side,
    names: {x: channel.parts[isGeo ? 1 : 0].name, y: channel.parts[isGeo ? 0 : 1].name},
    points: cells.map(([first, second, events]) => (isGeo ?
      {x: second + turnsTo(second) + side / 2, y: first + side / 2, events} :
      {x: bounded(first + side / 2), y: bounded(second + side / 2), events})),
    // Of the view of a single point.
    leastSpan: isGeo ? 200 / metresPerDegree : 10,
    // How many units of x are as long as one of y.
    stretch: (y) => (isGeo ? 1 / Math.max(Math.cos(y * Math.PI / 180), 0.01) : 1),
    // From a range for each of the channel's parts.
    boxOf: ([first, second]) => (isGeo ?
      {x: second.map((end) => end + turnsTo(second[0] / 2 + second[1] / 2)), y: first} :
      {x: first.map(bounded), y: second.map(bounded)}),
    // To a multiple of a power of ten that is no coarser than `step`.
    valueName(part, value, step) {
      const unit = 10 ** Math.floor(Math.log10(step));
      const round = Math.round(value / unit) * unit;
      return rounded(isGeo && part === 'x' && Math.abs(round) > 180 ?
        Math.round(withinHalfTurn(round) / unit) * unit : round, 14);
    },
    // In the order of the channel's parts.
    pointName: (point, step) => (isGeo ? ['y', 'x'] : ['x', 'y'])
      .map((part) => ground.valueName(part, point[part], step)).join(', '),
  };
  const strays = straysOf(ground);
  const isStray = new Set(strays);
  return {...ground, strays, strayEvents: eventsIn(strays),
    body: ground.points.filter((point) => !isStray.has(point))};
}

// The points within the bounds, gathered in cells whose height is `least` or up to twice that.
function cellsOf(ground, bounds, least) {
  const height = Math.max(ground.side, 2 ** Math.ceil(Math.log2(least)));
  const width = height * 2 ** Math.round(Math.log2(ground.stretch(bounds.y[0] / 2 + bounds.y[1] / 2)));
  const cells = new Map();
  const keyOf = ({x, y}) => `${Math.floor(x / width)} ${Math.floor(y / height)}`;
  for (const point of ground.points) {
    const {x, y, events} = point;
    if (x < bounds.x[0] - width || x > bounds.x[1] + width) continue;
    if (y < bounds.y[0] - height || y > bounds.y[1] + height) continue;
    const key = keyOf(point);
    if (!cells.has(key)) {
      cells.set(key, {x: Math.floor(x / width) * width, y: Math.floor(y / height) * height, events: 0});
    }
    cells.get(key).events += events;
  }
  return {width, height, all: [...cells.values()], at: (point) => cells.get(keyOf(point))};
}
