// A card for each channel: its frequent labels, or histograms of its numbers.
/* global addChart, clipped, colours, counted, element, rounded, section */
/* exported drawChannels */

function drawLabels(card, channel) {
  const labels = channel.frequent.map((each) => each.label);
  addChart(card, `Labels of ${channel.name}`, 34 + 19 * labels.length, {
    type: 'bar',
    data: {
      labels,
      datasets: [{data: channel.frequent.map((each) => each.events), backgroundColor: colours[0]}],
    },
    options: {
      indexAxis: 'y',
      scales: {
        x: {ticks: {precision: 0, maxTicksLimit: 4, maxRotation: 0}},
        y: {grid: {display: false}, ticks: {autoSkip: false, callback: (i) => clipped(labels[i], 17)}},
      },
    },
  });
}

function drawHistogram(card, part) {
  const edge = (i) => rounded(part.edges[i], 13);
  card.append(element('p', {}, `${part.name}: ${rounded(part.low)} to ${rounded(part.high)}`));
  addChart(card, `Histogram of ${part.name}`, 105, {
    type: 'bar',
    data: {
      labels: part.events.map((count, i) => edge(i)),
      datasets: [{data: part.events, backgroundColor: colours[0]}],
    },
    options: {
      barPercentage: 1,
      categoryPercentage: 1,
      plugins: {
        tooltip: {callbacks: {title: ([{dataIndex: i}]) => `${edge(i)} to below ${edge(i + 1)}`}},
      },
      scales: {
        x: {grid: {display: false}, ticks: {maxRotation: 0, maxTicksLimit: 5}},
        y: {ticks: {precision: 0, maxTicksLimit: 3}},
      },
    },
  });
}

function drawChannels({channels}) {
  const cards = element('div', {className: 'cards'});
  section('channels', 'Channels', 'Events by value, or for the 12 most frequent labels.').append(cards);
  const filled = channels.map((channel) => {
    const facts = [channel.dimensions > 1 ? `${channel.kind} of ${channel.dimensions}` : channel.kind,
      counted(channel.events, 'event')];
    if (channel.labels > 0) facts.push(counted(channel.labels, 'label'));
    if (channel.labels > 0 && channel.frequent.length === 0) facts.push('not charted');
    return element('div', {}, element('h3', {}, channel.name), element('p', {}, facts.join(', ')));
  });
  cards.append(...filled);
  channels.forEach((channel, i) => {
    if (channel.frequent.length > 0) drawLabels(filled[i], channel);
    channel.parts.forEach((part) => drawHistogram(filled[i], part));
  });
}
