// A map that zooms, moves and tells what lies under the pointer, by mouse, touch or keyboard.
/* global boundsOf, button, counted, element, onResize, paintMap, projectionOf, shadeKey, shape,
   valuesTable, viewOf */
/* exported addMap */

function placeName({field, id, labels, events}) {
  return `${[`${field} ${id}`, ...labels].join(', ')}: ${counted(events, 'event')}`;
}

function linesAt(ground, {projection, boxes, cells}, left, top) {
  const holds = (box) => left >= box.x && left <= box.x + box.width && top >= box.y && top <= box.y + box.height;
  const here = boxes.filter(holds).sort((a, b) => a.width * a.height - b.width * b.height);
  const point = projection.pointAt(left, top);
  const cell = cells.at(point);
  return [...here.slice(0, 4).map(({place}) => placeName(place)),
    ...(here.length > 4 ? [`and ${here.length - 4} more`] : []),
    `${ground.pointName(point, projection.unit)}${cell ? `: ${counted(cell.events, 'event')} in this cell` : ''}`];
}

// `map` has move(right, down) and zoom(factor, left, top) in pixels, and tell(left, top) or tell().
function listen(frame, map) {
  const pixelOf = ({clientX, clientY}) => {
    const {left, top} = frame.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  let held = null;
  frame.onpointerdown = (event) => {
    held = event.isPrimary && event.button === 0 ? {at: pixelOf(event), hasMoved: false} : null;
    if (held) frame.setPointerCapture(event.pointerId);
  };
  frame.onpointermove = (event) => {
    const at = pixelOf(event);
    if (!held) {
      map.tell(...at);
    } else if (held.hasMoved || Math.hypot(at[0] - held.at[0], at[1] - held.at[1]) > 6) {
      map.move(held.at[0] - at[0], held.at[1] - at[1]);
      held = {at, hasMoved: true};
    }
  };
  frame.onpointerup = (event) => {
    if (held && !held.hasMoved) map.tell(...pixelOf(event));
    held = null;
  };
  frame.onpointercancel = () => (held = null);
  frame.onpointerleave = (event) => event.pointerType === 'mouse' && map.tell();
  frame.onblur = () => map.tell();
  frame.ondblclick = (event) => map.zoom(event.shiftKey ? 0.5 : 2, ...pixelOf(event));
  // The wheel alone scrolls the page. A pinch on a touchpad arrives with Ctrl.
  frame.addEventListener('wheel', (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    map.zoom(2 ** Math.max(-0.5, Math.min(-event.deltaY / 100, 0.5)), ...pixelOf(event));
  }, {passive: false});
  const keys = new Map([['ArrowLeft', () => map.move(-60, 0)], ['ArrowRight', () => map.move(60, 0)],
    ['ArrowUp', () => map.move(0, -60)], ['ArrowDown', () => map.move(0, 60)],
    ['+', () => map.zoom(2)], ['=', () => map.zoom(2)], ['-', () => map.zoom(0.5)]]);
  frame.onkeydown = (event) => {
    if (!keys.has(event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    keys.get(event.key)();
  };
}

function strayNote(ground, showAll) {
  const {strays, strayEvents} = ground;
  const where = strays.length === 1 ? `, at ${ground.pointName(strays[0], Math.max(20 * ground.side, 1e-4))}` : '';
  return element('p', {className: 'strays'},
    `The first view leaves out ${counted(strayEvents, 'event')} far from the rest${where}. `,
    button(showAll, 'Show all'));
}

function busiestCells(ground, cells) {
  const middle = ({x, y}) => ({x: x + cells.width / 2, y: y + cells.height / 2});
  return [[ground.isGeo ? `${ground.names.y}, ${ground.names.x}` : `${ground.names.x}, ${ground.names.y}`, 'Events'], 'wn',
    [...cells.all].sort((a, b) => b.events - a.events).slice(0, 50)
      .map((cell) => [ground.pointName(middle(cell), cells.height / 2), cell.events])];
}

// Returns a function that brings one of the places into view.
function addMap(parent, description, ground, places) {
  const picture = shape('svg', {'aria-hidden': true});
  const tip = element('div', {className: 'tip', hidden: true});
  const frame = element('div', {className: 'frame', tabIndex: 0, role: 'group',
    ariaLabel: `${description}. The arrow keys move it, and plus and minus zoom.`}, picture, tip);
  const key = element('p', {className: 'key'});
  const body = boundsOf(ground.body);
  let view;
  let shown;
  let hasMoved = false;

  const fit = (bounds) => viewOf(ground, bounds, frame.clientWidth, frame.clientHeight);
  function show(next, isFirstView = false) {
    // Doubles cannot tell finer pixels apart, and there is nothing to see far beyond the events.
    const finest = Math.max(Math.abs(next.x), Math.abs(next.y), ground.isGeo ? 1e4 : 1) * 1e-12;
    const widest = 4 * fit(boundsOf(ground.points)).unit;
    view = {x: next.x, y: ground.isGeo ? Math.max(-90, Math.min(next.y, 90)) : next.y,
      unit: Math.max(finest, Math.min(next.unit, widest))};
    const projection = projectionOf(ground, view, frame.clientWidth, frame.clientHeight);
    shown = {projection, ...paintMap(picture, ground, places, projection)};
    key.replaceChildren(...shadeKey(shown.cells));
    // Until the reader has zoomed, a finger on the map scrolls the page.
    frame.classList.toggle('zoomed', view.unit < 0.9 * fit(body).unit);
    hasMoved = !isFirstView;
    tip.hidden = true;
    refreshTable();
  }
  function showTip(lines, left, top) {
    tip.replaceChildren(...lines.map((line) => element('div', {}, line)));
    tip.hidden = false;
    tip.style.left = '0';
    tip.style.left = `${Math.max(0, Math.min(left + 12, frame.clientWidth - tip.offsetWidth - 1))}px`;
    tip.style.top = `${top > tip.offsetHeight + 14 ? top - tip.offsetHeight - 14 : top + 20}px`;
  }
  const map = {
    move: (right, down) => show({...view,
      ...shown.projection.pointAt(frame.clientWidth / 2 + right, frame.clientHeight / 2 + down)}),
    zoom(factor, left = frame.clientWidth / 2, top = frame.clientHeight / 2) {
      const fixed = shown.projection.pointAt(left, top);
      show({x: fixed.x + (view.x - fixed.x) / factor, y: fixed.y + (view.y - fixed.y) / factor,
        unit: view.unit / factor});
    },
    tell(left, top) {
      if (left === undefined) tip.hidden = true;
      else showTip(linesAt(ground, shown, left, top), left, top);
    },
  };
  listen(frame, map);

  parent.append(
    element('div', {className: 'buttons'}, button(() => map.zoom(2), 'Zoom in'),
      button(() => map.zoom(0.5), 'Zoom out'), button(() => show(fit(body), true), 'Reset')),
    element('div', {className: 'map'}, element('div', {className: 'axis y'}, ground.names.y), frame,
      element('div', {className: 'axis x'}, ground.names.x)),
    key, ground.strays.length > 0 ? strayNote(ground, () => show(fit(boundsOf(ground.points)))) : '');
  const refreshTable = valuesTable(parent, 'Table of the busiest cells in view', () => busiestCells(ground, shown.cells));
  onResize(frame, () => {
    const tallness = (body.y[1] - body.y[0]) * ground.stretch(body.y[0] / 2 + body.y[1] / 2) / (body.x[1] - body.x[0]);
    frame.style.height = `${Math.round(Math.max(240, Math.min(frame.clientWidth * (tallness || 0) + 36, frame.clientWidth * 1.3, 520)))}px`;
    if (hasMoved) show(view);
    else show(fit(body), true);
  });

  return (place) => {
    const whole = fit(body).unit;
    const isPoint = place.x[0] === place.x[1] && place.y[0] === place.y[1];
    const own = fit(place);
    show({...own, unit: isPoint ? Math.min(own.unit, whole / 4) : own.unit * 2});
    showTip([placeName(place)], frame.clientWidth / 2, frame.clientHeight / 4);
    frame.scrollIntoView({block: 'nearest'});
  };
}
