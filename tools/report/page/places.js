// A map of where events happened, with the boxes that a field has learned over it.
/* global addMap, button, clipped, colours, counted, element, groundOf, rounded, section, swatch, table,
   valuesTable */
/* exported drawPlaces */

const mapHint = 'Point at the map or tap it for details. Zoom in, and drag it to move.';

function drawField(field, channel, id) {
  const ground = groundOf(channel);
  const names = [...new Set(field.places.map((place) => place.labels.join(', ')))];
  const places = field.places.map((place, rank) => {
    const kind = names.length > 1 ? names.indexOf(place.labels.join(', ')) : rank;
    return {...place, ...ground.boxOf(place.box), field: field.name, colour: colours[kind % colours.length]};
  });
  const shown = places.length < field.nodes ? `, of which the ${places.length} busiest are drawn` : '';
  const parent = section(id, `Learned places: ${field.name}`,
    `Each box holds events that are alike. There ${field.nodes === 1 ? 'is' : 'are'} ${
      counted(field.nodes, 'place')}${shown}. ${mapHint}`);
  const [map, list] = [element('div', {}), element('div', {})];
  parent.append(element('div', {className: 'split'}, map, list));
  const visit = addMap(map, `Map of ${channel.name}`, ground, places);

  const range = (ends, digits) => [...new Set(ends.map((end) => rounded(end, digits)))].join(' to ');
  const number = (place) => Object.assign(button(() => visit(place), swatch(place.colour), place.id),
    {ariaLabel: `Show ${field.name} ${place.id} on the map`});
  const covers = (place) => clipped(place.labels.join(', '), 60) ||
    element('small', {}, ...place.box.map((ends, part) =>
      element('div', {}, `${channel.parts[part].name} ${range(ends, ground.isGeo ? 7 : 5)}`)));
  list.append(table(['Place', 'Covers', 'Events'], 'wtn',
    places.slice(0, 12).map((place) => [number(place), covers(place), place.events])));
  const hasLabels = names.some(Boolean);
  valuesTable(parent, 'Table of places', () => [
    ['Place', channel.parts[0].name, channel.parts[1].name, 'Events', ...(hasLabels ? ['Labels'] : [])], 'wwwnt',
    places.map((place) => [number(place), ...place.box.map((ends) => range(ends, 8)), place.events,
      ...(hasLabels ? [place.labels.join(', ')] : [])])]);
}

function drawPlaces({channels, fields}) {
  const mapped = fields.filter((field) => channels[field.channel].ground);
  mapped.forEach((field, i) => drawField(field, channels[field.channel], `places-${i}`));
  channels.forEach((channel, i) => {
    if (!channel.ground || mapped.some((field) => field.channel === i)) return;
    addMap(section(`map-${i}`, `Map: ${channel.name}`, mapHint), `Map of ${channel.name}`, groundOf(channel), []);
  });
}
