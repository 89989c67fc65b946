// Reads the data that tools/report/page.cc wrote, and draws the page.
/* global Chart, counted, drawActivity, drawChannels, drawEpisodes, drawPlaces, element, momentName */

Object.assign(Chart.defaults,
  {animation: false, maintainAspectRatio: false, locale: 'en', color: '#5a6672'});
Object.assign(Chart.defaults.font, {family: 'system-ui, sans-serif', size: 11});
Chart.defaults.plugins.legend.display = false;

const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');
const span = (data.span || []).map((time) => momentName(time).replace(' ', '\u00a0'));
const size = data.fileBytes < 1e6 ? `${Math.round(data.fileBytes / 1e3)} kB` : `${(data.fileBytes / 1e6).toFixed(1)} MB`;
const facts = [counted(data.events, 'event'), [...new Set(span)].join(' to '), size];

document.title = `${data.title}: stemdb report`;
main.append(element('h1', {}, data.title), element('p', {}, facts.filter(Boolean).join(' · ')));
drawEpisodes(data);
const isolateLabel = drawActivity(data);
drawPlaces(data);
drawChannels(data, isolateLabel);
main.append(element('footer', {},
  `Made by stemdb ${data.version}. Drawn with Chart.js, under the MIT licence.`));
