// Episodes side by side like the days of a calendar, with time running down and steps named beside it.
/* global element, shape */
/* exported drawTimelines */

// The tops of names, given in order with their `wanted` middles and `height`s. Those that would
// overlap form a block, which settles where they are least out of place.
function settle(names, room) {
  const blocks = [];
  const topOf = ({sum, count, height}) => Math.max(0, Math.min(sum / count, room - height));
  for (const {wanted, height} of names) {
    let block = {sum: wanted - height / 2, count: 1, height};
    while (blocks.length > 0 && topOf(blocks[blocks.length - 1]) + blocks[blocks.length - 1].height > topOf(block)) {
      const above = blocks.pop();
      block = {sum: above.sum + block.sum - block.count * above.height, count: above.count + block.count,
        height: above.height + block.height};
    }
    blocks.push(block);
  }
  const tops = [];
  for (const block of blocks) {
    for (let top = topOf(block), i = 0; i < block.count; ++i) {
      tops.push(top);
      top += names[tops.length - 1].height;
    }
  }
  return tops;
}

// Those that must be named, and then the longest for as long as no name strays far from its step.
function chooseNames(names, room) {
  const inOrder = (some) => [...some].sort((a, b) => a.wanted - b.wanted);
  const worstShift = (some) => settle(some, room).reduce((worst, top, i) =>
    Math.max(worst, Math.abs(top + some[i].height / 2 - some[i].wanted)), 0);
  let chosen = inOrder(names.filter(({run}) => run.mustBeNamed));
  const allowed = Math.max(worstShift(chosen), 60);
  for (const name of names.filter(({run}) => !run.mustBeNamed)) {
    const more = inOrder([...chosen, name]);
    const height = more.reduce((sum, each) => sum + each.height, 0);
    if (height <= room && worstShift(more) <= allowed) chosen = more;
  }
  return chosen;
}

// Adds the names that might be shown, to learn their heights.
function measureNames(column, runs, most) {
  const optional = runs.filter((run) => !run.mustBeNamed && run.colour)
    .map((run, i) => ({...run, scatter: i * 0.618034 % 1})) // Spreads the names of equal steps.
    .sort((a, b) => b.isMarked - a.isMarked || (b.end - b.start) - (a.end - a.start) || a.scatter - b.scatter);
  const names = [...runs.filter((run) => run.mustBeNamed), ...optional.slice(0, most)].map((run) => ({run,
    node: element('div', {className: `name ${run.source}${run.isMarked ? ' marked' : ''}`, title: run.details},
      element('bdi', {}, run.name), ' ', element('small', {}, run.when))}));
  names.forEach(({node}) => column.append(node));
  return names.map((name) => ({...name, height: name.node.offsetHeight + 1}));
}

function drawColumn(column, runs, names, topOf, room) {
  const band = element('div', {className: 'band'});
  for (const run of runs.filter(({colour}) => colour)) {
    const step = element('div', {className: `step ${run.source}`, title: run.details});
    step.classList.toggle('marked', run.isMarked);
    step.classList.toggle('vague-start', !run.timed[0]);
    step.classList.toggle('vague-end', !run.timed[1]);
    Object.assign(step.style, {top: `${topOf(run.start)}px`, backgroundColor: run.colour,
      height: `${Math.max(topOf(run.end) - topOf(run.start), 2)}px`});
    band.append(step);
  }
  const chosen = chooseNames(names.map((name) => ({...name, wanted: topOf(name.run.start / 2 + name.run.end / 2)})), room);
  const leaders = shape('svg', {'class': 'leaders', 'aria-hidden': true, 'viewBox': `0 0 1 ${room}`, 'preserveAspectRatio': 'none'});
  column.replaceChildren(band, leaders);
  settle(chosen, room).forEach((top, i) => {
    const {node, wanted, height} = chosen[i];
    node.style.top = `${top}px`;
    leaders.append(shape('path', {d: `M0 ${wanted}L1 ${top + height / 2}`}));
    column.append(node);
  });
}

// Each of `columns` has a `heading`, its `runs`, and a note for when it is `empty`. `axis` has the
// `length` in seconds, and `ticks(most)`. The height is the least: it grows to hold the names.
function drawTimelines(frame, columns, axis, height) {
  const clock = element('div', {className: 'clock'});
  const bodies = columns.map(() => element('div', {className: 'column'}));
  frame.style.setProperty('--columns', columns.length);
  frame.replaceChildren(element('div', {className: 'head'}),
    ...columns.map(({heading}) => element('div', {className: 'head'}, ...heading.map((line) => element('div', {}, line)))),
    clock, ...bodies);
  const names = columns.map(({runs}, i) => measureNames(bodies[i], runs, height / 6));
  const room = Math.max(height, ...names.map((some) =>
    some.reduce((sum, {run, height: own}) => sum + (run.mustBeNamed ? own : 0), 0)));
  const topOf = (seconds) => room * seconds / axis.length;
  clock.style.height = `${room}px`;
  for (const {at, name} of axis.ticks(Math.floor(room / 50))) {
    const tick = element('div', {}, element('span', {}, name));
    tick.style.top = `${topOf(at)}px`;
    clock.append(tick);
  }
  columns.forEach(({runs, empty}, i) => {
    drawColumn(bodies[i], runs, names[i], topOf, room);
    if (!runs.some((run) => run.colour || run.mustBeNamed)) bodies[i].append(element('p', {}, empty));
  });
}
