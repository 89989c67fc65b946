// What the sections are built from. Stored text reaches the page as text nodes and on canvases alone.
/* exported colours, grey, shape, grouped, counted, rounded, clipped, section, button, press, swatch,
   valuesTable, onResize */

const red = '#d9534f';
const colours = ['#3b78b8', '#ee8b2d', '#4fa05a', red, '#8e6bbf', '#35aab5',
  '#d6b12e', '#e27fb1', '#8f6447', '#24456e', '#a4c65a', '#8fbbe8'];
const grey = '#9aa4ae';

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// An element of SVG.
function shape(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function grouped(count) {
  return count.toLocaleString('en');
}

function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function rounded(number, digits = 6) {
  return String(Number.isSafeInteger(number) ? number : Number(number.toPrecision(digits)));
}

function clipped(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

function section(id, title, note, ...controls) {
  const heading = element('div', {className: 'heading'}, element('h2', {}, title), ...controls);
  const made = element('section', {id}, heading, element('p', {}, note));
  document.querySelector('main').append(made);
  return made;
}

function button(onclick, ...children) {
  return element('button', {type: 'button', onclick}, ...children);
}

// Marks the one at `index`, if any, as the chosen of the buttons.
function press(buttons, index) {
  buttons.forEach((each, i) => each.setAttribute('aria-pressed', i === index));
}

function swatch(colour) {
  const made = element('span', {className: 'swatch'});
  made.style.backgroundColor = colour;
  return made;
}

// `kinds` has a letter for each column: n for a number, t for text that may wrap, and w for a word
// or a time, which may not.
function table(heads, kinds, rows) {
  const classes = {n: 'number', t: 'text', w: 'word'};
  const row = (tag, cells) => element('tr', {}, ...cells.map((cell, i) =>
    element(tag, {className: classes[kinds[i]]}, typeof cell === 'number' ? grouped(cell) : cell)));
  const body = element('tbody', {});
  for (const cells of rows) body.append(row('td', cells));
  return element('table', {}, element('thead', {}, row('th', heads)), body);
}

// Adds a table that opens on request. `describe` gives table()'s arguments. Returns a function to
// call when they change.
function valuesTable(parent, title, describe) {
  const frame = element('div', {className: 'values', tabIndex: 0, role: 'group', ariaLabel: title});
  const summary = element('summary', {}, title);
  const details = element('details', {}, summary, frame);
  const refresh = () => details.open && frame.replaceChildren(table(...describe()));
  details.ontoggle = refresh;
  parent.append(details);
  return refresh;
}

// Calls `draw` now, and whenever the frame's width changes.
function onResize(frame, draw) {
  let width = frame.clientWidth;
  draw();
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (frame.clientWidth === width || frame.clientWidth === 0) return;
    width = frame.clientWidth;
    draw();
  })).observe(frame);
}
