// The unusual episodes, to choose from, and the one that was asked for.
/* global button, counted, drawComparison, element, episodeName, grouped, momentName, press, reasonsToTell,
   section, valuesTable */
/* exported drawEpisodes */

function surpriseTable(episodes) {
  const hasActors = episodes.some(({actor}) => actor !== null);
  const columns = (...all) => all.filter((each, i) => hasActors || i !== 2);
  return [columns('Episode', 'Start', 'Actor', 'Surprise', 'Steps', 'Facts kept', 'Reasons'), columns(...'wwwnnnt'),
    episodes.map(({id, from, actor, surprise, steps, mems, reasons}) => columns(String(id), momentName(from),
      actor || '', surprise.toFixed(2), steps, mems, reasons.map(({text}) => text).join('. ')))];
}

function drawEpisodes({episodes: {count, unusual, oddest, requested, byId}}) {
  if (oddest.length === 0) return;
  const compare = (parent, {odd, usual}, chosen) => drawComparison(parent, byId[odd], byId[usual], chosen);
  if (requested) {
    const story = element('div', {className: 'story'});
    section('requested', `Episode ${requested.odd}`, 'The one that was asked for.').append(story);
    compare(story, requested, {});
  }

  const noun = oddest.every(({odd}) => byId[odd].isDay) ? 'day' : 'episode';
  const standing = oddest.filter(({odd}) => byId[odd].isUnusual);
  const offered = standing.length > 0 ? standing : oddest;
  const parent = standing.length > 0 ?
    section('episodes', `Unusual ${noun}s`, `Of ${counted(count, noun)}, ${grouped(unusual)} stood out from the learned routine.${
      unusual > offered.length ? ` These are the ${offered.length} that stood out most.` : ''}`) :
    section('episodes', `The most surprising ${noun}s`, `Of ${counted(count, noun)}, none is on record as unusual.`);
  const chosen = {};
  const story = element('div', {className: 'story'});
  const choices = offered.map(({odd}, i) => button(() => {
    choose(i);
    const {top} = story.getBoundingClientRect();
    if (top >= 0 && top < innerHeight - 200) return;
    story.scrollIntoView();
    story.firstChild.focus();
  }, element('b', {}, episodeName(byId[odd], 'short')),
  ...reasonsToTell(byId[odd]).slice(0, 2).map(({text}) => element('span', {}, text))));
  function choose(index) {
    press(choices, index);
    compare(story, offered[index], chosen);
  }
  parent.append(element('div', {className: 'chooser'}, element('div', {className: 'choices'}, ...choices), story));
  valuesTable(parent, `Table of the most surprising ${noun}s`, () => surpriseTable(oddest.map(({odd}) => byId[odd])));
  choose(0);
}
