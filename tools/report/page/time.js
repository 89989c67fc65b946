// Times arrive as the command prints them: RFC 3339 in the store's zone, or simulated seconds. A
// "wall" time is what the store's clock shows, as seconds, so the browser's zone plays no part.
/* exported secondsPerDay, isSimulated, instantOf, wallOf, clockName, dayName, momentName, lengthName, roundTimes,
   tickNames, monthsLater */

const secondsPerDay = 86400;

function isSimulated(time) {
  return !time.includes('T');
}

function instantOf(time) {
  return isSimulated(time) ? Number(time) : Date.parse(time) / 1000;
}

function wallOf(time) {
  return instantOf(time.replace(/[+-]\d\d:\d\d$/, 'Z'));
}

function calendarName(wall, parts) {
  return new Date(wall * 1000).toLocaleDateString('en-GB', {timeZone: 'UTC', ...parts});
}

function clockName(wall, withSeconds) {
  return new Date(wall * 1000).toISOString().split('T')[1].slice(0, withSeconds ? 8 : 5);
}

function dayName(time, length = 'long') {
  if (isSimulated(time)) return `From ${time} s`;
  return calendarName(wallOf(time), {weekday: length, day: 'numeric', month: length, year: 'numeric'});
}

// As precisely as a period of so many seconds needs.
function momentName(time, period = 60) {
  if (isSimulated(time)) return `${time} s`;
  return time.slice(0, period >= secondsPerDay ? 10 : period >= 60 ? 16 : 19).replace('T', ' ');
}

// In its two largest units.
function lengthName(seconds) {
  if (seconds < 0) return `-${lengthName(-seconds)}`;
  if (seconds < 59.5) return `${Number(seconds.toPrecision(2))} s`;
  const [large, small, size, ratio] = seconds < 3599.5 ? ['min', 's', 1, 60] :
    seconds < secondsPerDay - 30 ? ['h', 'min', 60, 60] : ['d', 'h', 3600, 24];
  const count = Math.round(seconds / size);
  return `${Math.floor(count / ratio)} ${large}${count % ratio ? ` ${count % ratio} ${small}` : ''}`;
}

function monthOf(wall) {
  const date = new Date(wall * 1000);
  return 12 * date.getUTCFullYear() + date.getUTCMonth();
}

// The start of the month that is so many after the wall time's.
function monthsLater(wall, months) {
  return new Date(0).setUTCFullYear(0, monthOf(wall) + months) / 1000;
}

// At most about `most` wall times that are round on the clock and, if it has one, the calendar.
function roundTimes(from, to, most, hasCalendar) {
  const hours = [1, 2, 3, 6, 12, 24, 48].map((count) => 3600 * count);
  const days = (hasCalendar ? [7, 14] : [5, 10, 20, 50, 100, 200, 500]).map((count) => secondsPerDay * count);
  const fractions = hasCalendar ? [] : [0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5];
  const step = [...fractions, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, ...hours, ...days]
    .find((each) => to - from <= most * each);
  const multiples = (low, high, size) => Array.from(
    {length: Math.floor(high / size) - Math.ceil(low / size) + 1},
    (none, i) => (Math.ceil(low / size) + i) * size);
  if (step || !hasCalendar) {
    const size = step || secondsPerDay * 10 ** Math.ceil(Math.log10((to - from) / secondsPerDay / most));
    const monday = size % (7 * secondsPerDay) === 0 ? 4 * secondsPerDay : 0;
    return {step: size, times: multiples(from - monday, to - monday, size).map((time) => time + monday)};
  }
  const [first, last] = [monthOf(from - 1) + 1, monthOf(to)];
  const months = [1, 2, 3, 6, ...[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].map((years) => 12 * years)]
    .find((each) => last - first < most * each) || 60000;
  return {step: months * 31 * secondsPerDay,
    times: multiples(first, last, months).map((month) => monthsLater(from, month - monthOf(from)))};
}

// One or two lines for each of roundTimes(). The second is the day or year, where that changes.
function tickNames({step, times}, hasCalendar) {
  if (!hasCalendar) return times.map((time) => [lengthName(time)]);
  const year = (time) => calendarName(time, {year: 'numeric'});
  const day = (time) => calendarName(time, {day: 'numeric', month: 'short'});
  const [fine, coarse] = step < secondsPerDay ? [(time) => clockName(time, step < 60), day] :
    step < 28 * secondsPerDay ? [day, year] :
    step < 365 * secondsPerDay ? [(time) => calendarName(time, {month: 'short'}), year] : [year, () => ''];
  return times.map((time, i) =>
    [fine(time), i > 0 && coarse(time) === coarse(times[i - 1]) ? '' : coarse(time)].filter(Boolean));
}
