/**
 * @typedef {{t_s: number, throttled: ?string[]}} Point
 * @typedef {{points: ?Point[], xids: ?Object[], power_limit_w: ?number}} Telemetry
 */

/** @type {function(number): string} */
const timeText = seconds => seconds >= 7200 ? `${(seconds / 3600).toFixed(1)} h`
                            : seconds >= 600 ? `${Math.round(seconds / 60)} min`
                                             : `${Number(seconds.toPrecision(3))} s`;

/**
 * One reading over time. Throttling is a band behind it, and an Xid a line across it.
 * @type {function(Telemetry, string, string, ?number): Element}
 */
function timeline(telemetry, key, title, limit) {
    const [left, top, bottom] = [ 50, 8, 92 ];
    const points = telemetry.points.filter(point => point[key] !== undefined);
    const end = Math.max(points.at(-1).t_s, 0.1);
    const highest = Math.max(1, limit ?? 0, ...points.map(point => point[key]));
    const xOf = seconds => left + seconds / end * (WIDTH - left - 30);
    const yOf = value => bottom - value / highest * (bottom - top);
    const chart = element('svg', {viewBox : `0 0 ${WIDTH} ${bottom + 18}`, role : 'img'});
    points.forEach((point, at) => {
        const x = xOf(point.t_s);
        const width = xOf((points[at + 1] ?? point).t_s) - x;
        if (point.throttled) {
            chart.append(
                element('rect', {class : 'known band', x, y : top, width, height : bottom - top},
                        element('title', {}, `throttled by ${point.throttled.join(' and ')}`)));
        }
    });
    for (const value of [0, (limit ?? highest) / 2, limit ?? highest]) {
        const y = yOf(value);
        chart.append(
            element(
                'line',
                {class : value === limit ? 'mark' : '', x1 : left, x2 : xOf(end), y1 : y, y2 : y}),
            element('text', {x : 0, y : y + 4}, grouped(Math.round(value))));
    }
    for (let part = 0; part <= 4; ++part) {
        chart.append(element('text', {x : xOf(end * part / 4) - 10, y : bottom + 14},
                             timeText(end * part / 4)));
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

/** @type {function(Telemetry): Element[]} */
function timelines(telemetry) {
    const charts =
        [
            [ 'temperature_c', 'Temperature in \u00b0C' ],
            [ 'power_w', 'Power in W', telemetry.power_limit_w ], [ 'sm_mhz', 'SM clock in MHz' ],
            [ 'memory_mhz', 'Memory clock in MHz' ]
        ].filter(([ key ]) => (telemetry.points ?? []).filter(point => key in point).length > 1)
            .map(([ key, title, limit ]) => timeline(telemetry, key, title, limit));
    return charts.length > 0
               ? [ legend([ [ 'known', 'throttled' ], [ 'fail', 'Xid' ] ]), ...charts ]
               : [];
}
