// One episode beside a usual one: its reasons, and their steps as logged or as remembered.
/* global button, clockName, colours, dayName, drawTimelines, element, grey, instantOf, isSimulated,
   lengthName, momentName, onResize, press, red, roundTimes, secondsPerDay, valuesTable, wallOf */
/* exported episodeName, reasonsToTell, drawComparison */

const sourceNames = {logged: 'logged', remembered: 'remembered', guessed: 'a remembered guess', inferred: 'inferred'};

function lengthOf({from, to}) {
  return instantOf(to) - instantOf(from);
}

function episodeName(episode, length) {
  const clock = episode.isDay || isSimulated(episode.from) ? '' : `, ${clockName(wallOf(episode.from))}`;
  return `${dayName(episode.from, length)}${clock}${episode.actor === null ? '' : ` · ${episode.actor}`}`;
}

// Days line up by the clock, and other episodes by their starts.
function placeIn(episode, time) {
  if (!episode.isDay) return instantOf(time) - instantOf(episode.from);
  return wallOf(time) - Math.floor(wallOf(episode.from) / secondsPerDay) * secondsPerDay;
}

function timeIn(episode, time, isTimed, withSeconds) {
  const mark = isTimed ? '' : '~';
  if (isSimulated(time)) return `${mark}${isTimed ? time : Number(Number(time).toFixed(1))} s`;
  if (episode.isDay && placeIn(episode, time) === secondsPerDay) return '24:00';
  return mark + (!episode.isDay && lengthOf(episode) > secondsPerDay ? momentName(time) :
    clockName(wallOf(time), withSeconds));
}

// An estimate is given to the second only in an episode that takes minutes.
function wordsFor(episode, run) {
  const isBrief = !episode.isDay && lengthOf(episode) < 3600;
  const {name: channel, isField} = episode.levels[run.level];
  const ends = (isExact) => [run.from, run.to].map((time, i) =>
    timeIn(episode, time, run.timed[i], isBrief || (isExact && run.timed[i])));
  const length = lengthOf(run);
  const isTimed = run.timed.every(Boolean);
  const clocksChange = Math.abs(wallOf(run.to) - wallOf(run.from) - length) > 1;
  return {
    name: run.label === null ? '(nothing)' : isField ? `${channel} ${run.label}` : run.label,
    when: [...new Set(ends(false))].join('–') + (clocksChange ? ', clocks changed' : ''),
    ends: ends(true),
    lasts: isTimed ? lengthName(length) : `~${lengthName(isBrief || length < 60 ? length : 60 * Math.round(length / 60))}`,
    likelihood: ['guessed', 'inferred'].includes(run.source) ? `${Math.min(Math.round(100 * run.probability), 99)}%` : '',
  };
}

// What has no log any more is shown as it is remembered.
function accountOf(episode, wantsLog) {
  const isLogged = wantsLog && episode.logged !== null;
  const {runs, isCut} = isLogged ? episode.logged : episode.recalled;
  return {episode, isLogged, isCut,
    runs: runs.map((run) => ({source: 'logged', timed: [true, true], ...run}))};
}

// The runs of one level, ready to draw. The odd episode's reasons mark their steps in it, and all
// steps with the same labels in the usual one.
function runsToDraw({episode, runs}, level, odd) {
  const concerns = (reason, run) => reason.level === level && reason.label === run.label &&
    (episode !== odd || (instantOf(run.from) <= instantOf(reason.to) && instantOf(run.to) >= instantOf(reason.from)));
  return runs.filter((run) => run.level === level).map((run) => {
    const {name, when, ends, lasts, likelihood} = wordsFor(episode, run);
    const [start, end] = [run.from, run.to].map((time) => placeIn(episode, time));
    // In the hour that a clock repeats, a step may end at an earlier time than it starts.
    return {...run, name, when, start, end: end < start ? start + lengthOf(run) : end,
      details: `${name}, ${ends.join(' to ')} (${lasts}), ${sourceNames[run.source]} ${likelihood}`.trim(),
      isMarked: odd.reasons.some((reason) => concerns(reason, run)),
      mustBeNamed: ['remembered', 'guessed'].includes(run.source)};
  });
}

// A label has one colour in all columns. Red is for the first reason, and the longest take the others.
function paintRuns(runs, reasons) {
  const calm = colours.filter((colour) => colour !== red);
  const lengths = new Map();
  for (const {label, start, end} of runs) lengths.set(label, (lengths.get(label) || 0) + end - start);
  const longest = (some) => [...new Set(some.map(({label}) => label))].filter((label) => label !== null)
    .sort((a, b) => lengths.get(b) - lengths.get(a));
  const [first, ...marked] = reasons.map(({label}) => label).filter((label) => label !== null);
  const ranked = [...new Set([...marked, ...longest(runs)])].filter((label) => label !== first).slice(0, calm.length);
  for (const run of runs.filter(({label}) => label !== null)) {
    run.colour = run.label === first ? red : calm[ranked.indexOf(run.label)] || grey;
  }
}

function axisOf(episodes) {
  const {isDay} = episodes[0];
  const length = isDay ? secondsPerDay : Math.max(...episodes.map(lengthOf)) || 1;
  const name = (at) => (!isDay ? `+${lengthName(at)}` : at === secondsPerDay ? '24:00' : clockName(at));
  return {length, ticks: (most) => roundTimes(0, length, most, false).times.map((at) => ({at, name: name(at)}))};
}

function stepsTable({episode, runs, isLogged}) {
  const sorted = isLogged ? [...runs].sort((a, b) => instantOf(a.from) - instantOf(b.from)) : runs;
  return [['From', 'To', 'Lasts', 'Channel', 'What', ...(isLogged ? [] : ['Source', 'Likelihood'])], 'wwwwtwn',
    sorted.map((run) => {
      const {name, ends, lasts, likelihood} = wordsFor(episode, run);
      return [...ends, lasts, episode.levels[run.level].name, name, ...(isLogged ? [] : [sourceNames[run.source], likelihood])];
    })];
}

// That of the first reason about a goal, or else the finest goal that was logged or is recalled.
function firstLevel(odd, accounts) {
  const observed = odd.levels.length - 1;
  const isFilled = (level) => accounts.some(({runs}) => runs.some((run) => run.level === level));
  const goals = odd.levels.map((each, level) => level).slice(0, observed).reverse();
  return [...odd.reasons.map(({level}) => level).filter((level) => level < observed), ...goals]
    .filter(isFilled).concat(observed)[0];
}

// Those about goals first, since what somebody did says more than which sensor noticed it.
function reasonsToTell({reasons, levels}) {
  const isObserved = ({level, label}) => level === levels.length - 1 && label !== null;
  return [...reasons].sort((a, b) => isObserved(a) - isObserved(b));
}

function reasonList(episode) {
  const {levels} = episode;
  const reasons = reasonsToTell(episode);
  if (reasons.length === 0) {
    return element('p', {className: 'reasons'}, episode.isUnusual ?
      'This stood out, but its reasons have since been forgotten or deleted.' : 'No reason to call it unusual is on record.');
  }
  return element('ul', {className: 'reasons'}, ...reasons.map(({text, level, label}) => element('li', {},
    element('span', {}, text), ' ',
    levels.length > 1 && label !== null ? element('small', {}, levels[level].name) : '')));
}

function keyFor(accounts, odd) {
  const sample = (classes, text) => element('span', {}, element('span', {className: `swatch step ${classes}`}), text);
  const isRecalled = accounts.some(({isLogged}) => !isLogged);
  return [odd.reasons.length > 0 ? element('span', {}, element('mark', {}, 'Highlighted'), ' steps are those of the reasons.') : '',
    ...(isRecalled ? [sample('remembered', 'Remembered.'), sample('inferred', 'Inferred from the routine, and may be wrong.'),
      element('span', {}, '~ and a faded edge mark an estimated time.')] : []),
    accounts.some(({runs}) => runs.some((run) => run.source === 'guessed')) ? sample('guessed', 'A remembered guess.') : '',
    element('span', {}, 'Zoom in to name more steps.'),
    accounts.some(({isCut}) => isCut) ? element('b', {}, 'Short steps are left out where a channel has over 1,500.') : ''];
}

// `chosen` holds the channel and the account that the reader has chosen, from one episode to the next.
function drawComparison(parent, odd, usual, chosen) {
  const episodes = usual ? [odd, usual] : [odd];
  const noun = odd.isDay ? 'day' : 'episode';
  const titles = [`This ${noun}`, usual && usual.isUnusual ? `The least unusual ${noun}` : `A usual ${noun}`];
  const state = {wantsLog: odd.logged !== null && chosen.wantsLog !== false, zoom: 1};
  const accounts = () => episodes.map((episode) => accountOf(episode, state.wantsLog));
  state.level = chosen.level < odd.levels.length ? chosen.level : firstLevel(odd, accounts());

  const change = (changes) => () => {
    const changed = changes();
    Object.assign(state, changed);
    Object.assign(chosen, changed);
    draw();
  };
  const group = (name, buttons) => (buttons.length > 1 ? element('div', {role: 'group', ariaLabel: name}, ...buttons) : '');
  const levels = odd.levels.map(({name}, level) => button(change(() => ({level})), name));
  const views = odd.logged === null ? [] : ['As logged', 'As remembered'].map((name, i) =>
    button(change(() => ({wantsLog: i === 0})), name));
  const zooms = [button(change(() => ({zoom: Math.min(state.zoom * 2, 32)})), 'Zoom in'),
    button(change(() => ({zoom: Math.max(state.zoom / 2, 1)})), 'Zoom out')];
  const key = element('p', {className: 'key'});
  const frame = element('div', {className: 'timelines'});
  parent.replaceChildren(element('h3', {tabIndex: -1}, episodeName(odd)), reasonList(odd),
    element('div', {className: 'buttons'}, group('Channel', levels), group('Account', views), group('Zoom', zooms)),
    key, frame);
  const tables = episodes.map((episode, i) =>
    valuesTable(parent, `Table of steps: ${episodeName(episode, 'short')}`, () => stepsTable(accounts()[i])));

  function draw() {
    const shown = accounts();
    const columns = shown.map((account, i) => ({
      heading: [titles[i], episodeName(account.episode, 'short'), account.isLogged ? 'as logged' : 'as remembered',
        account.episode.hasGrown ? 'Events were added after it was judged.' : ''],
      runs: runsToDraw(account, state.level, odd),
      empty: `Nothing ${account.isLogged ? 'was logged' : 'is remembered'} here.`,
    }));
    paintRuns(columns.flatMap(({runs}) => runs), odd.reasons.filter(({level}) => level === state.level));
    press(levels, state.level);
    press(views, state.wantsLog ? 0 : 1);
    key.replaceChildren(...keyFor(shown, odd));
    drawTimelines(frame, columns, axisOf(episodes), 680 * state.zoom);
    tables.forEach((refresh) => refresh());
  }
  onResize(frame, draw);
}
