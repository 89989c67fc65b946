// What the sections are built from. Stored text reaches the page as text nodes and on canvases alone.
/* global Chart */
/* exported colours, grey, counted, rounded, clipped, section, table, addChart */

const colours = ['#3b78b8', '#ee8b2d', '#4fa05a', '#d9534f', '#8e6bbf', '#35aab5',
  '#d6b12e', '#e27fb1', '#8f6447', '#24456e', '#a4c65a', '#8fbbe8'];
const grey = '#b9c0c7';

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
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

// The last `numeric` columns hold numbers.
function table(heads, numeric, rows) {
  const row = (tag, cells) => element('tr', {}, ...cells.map((cell, i) =>
    element(tag, {className: i >= heads.length - numeric ? 'number' : ''}, cell)));
  return element('table', {},
    element('thead', {}, row('th', heads)),
    element('tbody', {}, ...rows.map((cells) => row('td', cells))));
}

// The parent must be in the document already, so that the chart finds its width.
function addChart(parent, description, height, configuration) {
  const canvas = element('canvas', {role: 'img', ariaLabel: description});
  const frame = element('div', {className: 'chart'}, canvas);
  frame.style.height = `${height}px`;
  parent.append(frame);
  return new Chart(canvas, configuration);
}
