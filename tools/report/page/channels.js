// A card for each channel: its labels with their counts, or histograms of its numbers.
/* global addBars, button, clipped, colours, counted, element, grouped, rounded, section, table */
/* exported drawChannels */

function drawLabels(card, channel, isolate) {
  const {labels, frequent, allLabels} = channel;
  const rows = labels.map(({label, events}, rank) => {
    const bar = element('div', {className: 'bar'});
    bar.style.width = `${100 * events / labels[0].events}%`;
    const name = button(() => isolate(channel, rank), clipped(label, 60));
    return [Object.assign(name, {className: 'link', title: label}), bar, events];
  });
  const list = table(['Label', '', 'Events'], 'twn', rows);
  list.className = 'labels';
  card.append(list);

  const lines = [...list.tBodies[0].rows];
  const gap = (...children) => element('tr', {className: 'gap'}, element('td', {colSpan: 3}, ...children));
  if (frequent < labels.length) lines[frequent].before(gap('… and the rarest:'));
  else if (labels.length < allLabels && allLabels > 60) list.tBodies[0].append(gap('… and rarer ones'));

  // A long list opens with its two ends.
  const middle = lines.slice(6, -6);
  if (middle.length < 3) return;
  const hide = (hidden) => [...middle, ...list.querySelectorAll('.gap:not(:last-child)')]
    .forEach((line) => Object.assign(line, {hidden}));
  hide(true);
  const more = gap(button(() => {
    more.remove();
    hide(false);
    middle[0].querySelector('button').focus();
  }, `Show ${grouped(middle.length)} more`));
  middle[0].before(more);
}

function drawHistogram(card, part) {
  if (part.low === part.high) {
    card.append(element('p', {}, `${part.name}: always ${rounded(part.low, 8)}`));
    return;
  }
  const edge = (i) => rounded(part.edges[i], 13);
  const width = part.edges[1] / 2 - part.edges[0] / 2;
  const firstBin = Math.round(part.edges[0] / 2 / width) || 0;
  const longest = Math.max(...part.edges.map((each, i) => edge(i).length));
  card.append(element('p', {}, `${part.name}: ${rounded(part.low, 8)} to ${rounded(part.high, 8)}`));
  addBars(card, `Histogram of ${part.name}`, 110, {
    heading: part.name,
    names: part.events.map((count, i) => `${edge(i)} to below ${edge(i + 1)}`),
    ticks(most) {
      const every = [1, 2, 5, 10, 20, 50].find((each) =>
        part.events.length <= each * most * Math.min(1.5, 7 / longest)) || 50;
      return part.edges.map((each, i) => ({at: i, lines: [edge(i)]}))
        .filter(({at}) => (firstBin + at) % every === 0);
    },
  })([{label: 'events', colour: colours[0], counts: part.events}]);
}

function drawChannels({channels}, isolate) {
  const cards = element('div', {className: 'cards'});
  section('channels', 'Channels', 'Events by value or label. Choose a label to see when it happened.').append(cards);
  const filled = channels.map((channel) => {
    const facts = [channel.dimensions > 1 ? `${channel.kind} of ${channel.dimensions}` : channel.kind,
      counted(channel.events, 'event')];
    if (channel.allLabels > 0) facts.push(counted(channel.allLabels, 'label'));
    if (channel.allLabels > 0 && channel.labels.length === 0) facts.push('not charted');
    return element('div', {}, element('h3', {}, channel.name), element('p', {}, facts.join(', ')));
  });
  cards.append(...filled);
  channels.forEach((channel, i) => {
    if (channel.labels.length > 0) drawLabels(filled[i], channel, isolate);
    // The map says more of a place.
    if (channel.kind !== 'geo') channel.parts.forEach((part) => drawHistogram(filled[i], part));
  });
}
