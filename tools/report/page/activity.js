// Events per period: all of them, stacked by the labels of a channel, or those of one label.
/* global addBars, button, clipped, colours, element, grey, grouped, momentName, monthsLater, press,
   roundTimes, secondsPerDay, section, swatch, tickNames, wallOf */
/* exported drawActivity */

function periodBins({starts, seconds, months}, hasCalendar) {
  const edges = starts.map(wallOf);
  const last = edges[edges.length - 1];
  edges.push(months > 0 ? monthsLater(last, months) : last + seconds);
  const binAt = (wall) => {
    const i = Math.max(0, edges.findIndex((edge) => edge >= wall) - 1);
    return i + (wall - edges[i]) / (edges[i + 1] - edges[i]);
  };
  return {
    heading: 'From',
    names: starts.map((start) => momentName(start, seconds || secondsPerDay)),
    ticks(most) {
      const round = roundTimes(edges[0], edges[starts.length], most, hasCalendar);
      const names = tickNames(round, hasCalendar);
      return round.times.map((wall, i) => ({at: binAt(wall), lines: names[i]}));
    },
  };
}

// An event may have several labels of a set, so those do not stack.
function stackedLabels(channel) {
  return channel && channel.kind === 'symbol' ? channel.labels.slice(0, colours.length) : [];
}

function activitySeries(activity, channel, isolated) {
  const seriesOf = ({label, overTime}, rank) =>
    ({label: clipped(label, 40), counts: overTime, colour: colours[rank % colours.length]});
  if (isolated >= 0) return [seriesOf(channel.labels[isolated], isolated)];
  const series = stackedLabels(channel).map(seriesOf);
  if (series.length === 0) return [{label: 'events', counts: activity.events, colour: colours[0]}];
  const rest = activity.events.map((all, i) => series.reduce((left, each) => left - each.counts[i], all));
  return rest.some(Boolean) ? [...series, {label: '(other or none)', counts: rest, colour: grey}] : series;
}

// Returns a function that shows one label of a channel alone, by its rank.
function drawActivity({activity, channels, zone}) {
  if (!activity) {
    section('activity', 'Activity over time', 'The store holds no events.');
    return null;
  }
  const labelled = channels.filter((each) => each.labels.length > 0);
  const choice = element('select', {},
    ...labelled.map((each) => element('option', {}, each.name)), element('option', {}, '(nothing)'));
  const parent = section('activity', 'Activity over time',
    `Events per ${activity.period}, by when they start (${zone}).${
      labelled.length > 0 ? ' Choose a label to see it alone, and again to see all.' : ''}`,
    element('label', {hidden: labelled.length === 0}, 'By ', choice));
  const show = addBars(parent, 'Events over time', 240, periodBins(activity, zone !== 'simulated'));
  const key = element('div', {className: 'buttons', role: 'group', ariaLabel: 'Labels'});
  parent.lastChild.before(key);

  let buttons = [];
  let isolated = -1;
  function isolate(rank) {
    isolated = rank;
    press(buttons, rank);
    show(activitySeries(activity, labelled[choice.selectedIndex], rank));
  }
  function choose(index) {
    choice.selectedIndex = index;
    const channel = labelled[index];
    const stacked = stackedLabels(channel).length;
    buttons = (channel ? channel.labels : []).map(({label, events}, rank) => button(
      () => isolate(rank === isolated ? -1 : rank),
      stacked > 0 ? swatch(rank < stacked ? colours[rank] : grey) : '',
      element('bdi', {}, clipped(label, 40)), ' ', element('small', {}, grouped(events))));
    key.replaceChildren(...buttons);
    isolate(-1);
  }
  choice.onchange = () => choose(choice.selectedIndex);
  const isTelling = (each) => each.kind === 'symbol' && each.allLabels > 1 && each.allLabels <= 60;
  const telling = labelled.filter(isTelling);
  // Two or three labels are more often who than what, and over twelve outrun the colours.
  const several = telling.filter((each) => each.allLabels > 3);
  const first = several.find((each) => each.allLabels <= colours.length) || several[0] || telling[0];
  choose(first ? labelled.indexOf(first) : labelled.length);

  return (channel, rank) => {
    choose(labelled.indexOf(channel));
    isolate(rank);
    buttons[rank].focus({preventScroll: true});
    parent.scrollIntoView();
  };
}
