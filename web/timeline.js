/**
 * @typedef {{t_s: number, throttled: ?string[]}} Point
 * @typedef {{points: ?Point[], xids: ?Object[], power_limit_w: ?number}} Telemetry
 */

/**
 * Round times from 0 to `end`, each with its label.
 * @type {function(number): [number, string][]}
 */
function timeTicks(end) {
    const [unit, name] = end >= 3 * 3600 ? [ 3600, 'h' ] : end >= 180 ? [ 60, 'min' ] : [ 1, 's' ];
    return ticksBelow(end / unit).map(tick => [tick * unit, `${grouped(tick)} ${name}`]);
}

/**
 * One reading over time. Throttling is a band behind it, and an Xid a line across it.
 * @type {function(Telemetry, string, string, string, ?number): Element}
 */
function timeline(telemetry, key, title, unit, limit) {
    const [left, top, bottom] = [ 80, 8, 128 ];
    const points = telemetry.points.filter(point => point[key] !== undefined);
    const end = Math.max(points.at(-1).t_s, 0.1);
    const highest = 1.15 * Math.max(1, limit ?? 0, ...points.map(point => point[key]));
    const xOf = seconds => left + seconds / end * (WIDTH - left - 30);
    const yOf = value => bottom - value / highest * (bottom - top);
    const chart =
        element('svg', {viewBox : `0 0 ${WIDTH} ${bottom + 22}`, role : 'img', class : 'timeline'});
    points.forEach((point, at) => {
        const x = xOf(point.t_s);
        const width = xOf((points[at + 1] ?? point).t_s) - x;
        if (point.throttled) {
            chart.append(
                element('rect', {class : 'known band', x, y : top, width, height : bottom - top},
                        element('title', {}, `throttled by ${point.throttled.join(' and ')}`)));
        }
    });
    const across = (value, attributes) => element(
        'line', {...attributes, x1 : left, x2 : xOf(end), y1 : yOf(value), y2 : yOf(value)});
    for (const value of ticksBelow(highest).filter((_, at, all) => all.length <= 5 ||
                                                                   at % 2 === 0)) {
        chart.append(across(value, {}),
                     element('text', {x : left - 8, y : yOf(value) + 4, 'text-anchor' : 'end'},
                             `${grouped(value)} ${unit}`));
    }
    for (const [seconds, label] of timeTicks(end)) {
        const x = xOf(seconds);
        chart.append(element('line', {x1 : x, x2 : x, y1 : top, y2 : bottom + 4}),
                     element('text', {x, y : bottom + 18, 'text-anchor' : 'middle'}, label));
    }
    if (limit) {
        chart.append(
            across(limit, {class : 'mark'}),
            element('text', {x : left + 6, y : yOf(limit) - 4}, `limit, ${limit} ${unit}`));
    }
    for (const {t_s, xid, deliberate} of telemetry.xids ?? []) {
        const x = xOf(t_s);
        chart.append(element(
            'line', {class : deliberate ? 'mark' : 'fail', x1 : x, x2 : x, y1 : top, y2 : bottom},
            element('title', {}, `Xid ${xid}${deliberate ? ', on purpose' : ''}`)));
    }
    chart.append(element('polyline', {
        class : 'caught',
        points : points.map(point => `${xOf(point.t_s).toFixed(1)},${yOf(point[key]).toFixed(1)}`)
                     .join(' ')
    }));
    return element('div', {class : 'sweep'}, title, chart);
}

/**
 * It explains only the marks that the charts have.
 * @type {function(Telemetry): Element}
 */
function timelineLegend({points, xids = []}) {
    const reasons = [...new Set(points.flatMap(point => point.throttled ?? [])) ];
    return legend([
        [ 'caught', 'the reading, by time since the run began', true ],
        [
            'known band', `shaded: the clocks were throttled, by ${reasons.join(' or ')}`,
            reasons.length > 0
        ],
        [ 'fail', 'an Xid error', xids.some(xid => !xid.deliberate) ],
        [
            'faint', 'dashed upright line: an Xid that a case caused on purpose',
            xids.some(xid => xid.deliberate)
        ]
    ].filter(([, , applies ]) => applies));
}

/** @type {function(Telemetry): Element[]} */
function timelines(telemetry) {
    const charts =
        [
            [ 'temperature_c', 'Temperature', '\u00b0C' ],
            [ 'power_w', 'Power', 'W', telemetry.power_limit_w ], [ 'sm_mhz', 'SM clock', 'MHz' ],
            [ 'memory_mhz', 'Memory clock', 'MHz' ]
        ].filter(([ key ]) => (telemetry.points ?? []).filter(point => key in point).length > 1)
            .map(reading => timeline(telemetry, ...reading));
    return charts.length > 0 ? [ timelineLegend(telemetry), ...charts ] : [];
}
