// The unusual episodes, to choose from, and the one that was asked for.
/* global button, counted, drawComparison, element, episodeName, momentName, press, reasonsToTell,
   section, valuesTable */
/* exported drawEpisodes */

function surpriseTable(episodes) {
  const hasActors = episodes.some(({actor}) => actor !== null);
  const columns = (...all) => all.filter((each, i) => hasActors || i !== 2);
  return [columns('Episode', 'Start', 'Actor', 'Surprise', 'Steps', 'Facts kept', 'Reasons'), columns(...'wwwnnnt'),
    episodes.map(({id, from, actor, surprise, steps, mems, reasons}) => columns(String(id), momentName(from),
      actor || '', surprise.toFixed(2), steps, mems, reasons.map(({text}) => text).join('. ')))];
}

function drawEpisodes({episodes: {count, oddest, requested, byId}}) {
  if (oddest.length === 0) return;
  const compare = (parent, {odd, usual}) => drawComparison(parent, byId[odd], byId[usual]);
  if (requested) {
    const story = element('div', {className: 'story'});
    section('requested', `Episode ${requested.odd}`, 'The one that was asked for.').append(story);
    compare(story, requested);
  }

  const noun = oddest.every(({odd}) => byId[odd].isDay) ? 'day' : 'episode';
  const unusual = oddest.filter(({odd}) => byId[odd].reasons.length > 0);
  const offered = unusual.length > 0 ? unusual : oddest;
  const parent = section('episodes', unusual.length > 0 ? `Unusual ${noun}s` : `The most surprising ${noun}s`,
    `${offered.length} of ${counted(count, noun)}, those least like the learned routine first.${
      unusual.length > 0 ? '' : ' None has a reason on record.'}`);
  const story = element('div', {className: 'story'});
  const choices = offered.map(({odd}, i) => button(() => {
    choose(i);
    const {top} = story.getBoundingClientRect();
    if (top < 0 || top > innerHeight - 200) story.scrollIntoView();
  }, element('b', {}, episodeName(byId[odd], 'short')),
  ...reasonsToTell(byId[odd]).slice(0, 2).map(({text}) => element('span', {}, text))));
  function choose(index) {
    press(choices, index);
    compare(story, offered[index]);
  }
  parent.append(element('div', {className: 'chooser'}, element('div', {className: 'choices'}, ...choices), story));
  valuesTable(parent, `Table of the most surprising ${noun}s`, () => surpriseTable(oddest.map(({odd}) => byId[odd])));
  choose(0);
}
