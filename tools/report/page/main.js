// Reads the data that tools/report/page.cc wrote, and draws the page.
/* global Chart, counted, drawActivity, drawChannels, drawEpisodes, drawPlaces, element */

Object.assign(Chart.defaults,
  {animation: false, maintainAspectRatio: false, locale: 'en', color: '#5a6672'});
Object.assign(Chart.defaults.font, {family: 'system-ui, sans-serif', size: 11});
Chart.defaults.plugins.legend.display = false;
Chart.defaults.plugins.legend.labels.boxWidth = 12;

const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');
const span = (data.span || []).map((time) =>
  data.zone === 'simulated' ? `${time} s` : time.slice(0, 16).replace('T', ' '));
const facts = [counted(data.events, 'event'), span.join(' to '), `${(data.fileBytes / 1e6).toFixed(1)} MB`];

document.title = `${data.title}: stemdb report`;
main.append(element('h1', {}, data.title), element('p', {}, facts.filter(Boolean).join(' · ')));
drawActivity(data);
drawPlaces(data);
drawEpisodes(data);
drawChannels(data);
main.append(element('footer', {},
  `Made by stemdb ${data.version}. Drawn with Chart.js, under the MIT licence.`));
