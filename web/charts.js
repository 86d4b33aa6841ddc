/**
 * @typedef {{id: string, probe: string, params: Object, bytes: number, verdict: string, outcome:
 * string, reason: ?string, rate: ?number, limit: ?Object}} Case
 */

const WIDTH = 1000;
const GRAVITY = [ 'skip', 'pass', 'caught', 'known', 'error', 'fail' ];
const BOUNDARIES = [
    [ 65535, '65,535' ], [ 65535 * 16, '65,535 x 16' ],
    ...[23, 24, 30, 31, 32].map(power => [2 ** power, `2^${power}`])
];

/** @type {function(Case): string} */
const stateOf = one => one.verdict === 'pass' && one.outcome !== 'ok' ? 'caught' : one.verdict;

/**
 * The parameter of this type that takes the most values, with those values in order.
 * @type {function(Case[], string): {name: string, values: Array}}
 */
function widestAxis(cases, type) {
    const swept = name =>
        cases[0].id.split('/')[2].split(',').some(part => part.startsWith(name + '='));
    const axes =
        Object.keys(cases[0].params ?? {})
            .filter(name => typeof cases[0].params[name] === type)
            .map(name => ({name, values : [...new Set(cases.map(one => one.params[name])) ]}));
    axes.sort((left, right) =>
                  right.values.length - left.values.length || swept(right.name) - swept(left.name));
    const axis =
        axes[0] && axes[0].values.length > 1 ? axes[0] : {name : '', values : [ undefined ]};
    return type === 'number' ? {...axis, values : axis.values.sort((left, right) => left - right)}
                             : axis;
}

/**
 * A cell for each value of the sweep, or each run of values, coloured by its gravest case.
 * @type {function(string, Case[]): ?Element}
 */
function sweepMap(name, cases) {
    const [along, across] = [ widestAxis(cases, 'number'), widestAxis(cases, 'string') ];
    if (!along.name) {
        return null;
    }
    const [left, top, height] = [ 70, 14, 13 ];
    const columns = Math.min(along.values.length, 460);
    const width = Math.min((WIDTH - left - 40) / columns, 78);
    const columnOf = new Map(
        along.values.map((value, at) => [value, Math.floor(at * columns / along.values.length)]));
    const cells = new Map();
    for (const one of cases) {
        const key = Math.max(0, across.values.indexOf(one.params[across.name])) * columns +
                    columnOf.get(one.params[along.name]);
        if (!cells.has(key) ||
            GRAVITY.indexOf(stateOf(one)) > GRAVITY.indexOf(stateOf(cells.get(key)))) {
            cells.set(key, one);
        }
    }
    const bottom = top + across.values.length * height;
    const map = element('svg', {viewBox : `0 0 ${WIDTH} ${bottom + 16}`, role : 'img'});
    cells.forEach((one, key) => map.append(
                      element('rect', {
                          class : stateOf(one),
                          x : left + key % columns * width,
                          y : top + Math.floor(key / columns) * height,
                          width : width > 6 ? width - 1 : width,
                          height : height - 1
                      },
                              element('title', {}, `${one.id}: ${one.verdict}, ${one.outcome}`))));
    across.values.forEach((value, row) => map.append(
                              element('text', {x : 0, y : top + row * height + 10}, value ?? '')));
    for (const [boundary, label] of BOUNDARIES) {
        const at = along.values.findIndex(value => value >= boundary);
        if (at > 0 && (along.values[at] - boundary < boundary / 100 ||
                       boundary - along.values[at - 1] < boundary / 100)) {
            const x = left + columnOf.get(along.values[at]) * width;
            map.append(element('line', {class : 'mark', x1 : x, x2 : x, y1 : 2, y2 : bottom}),
                       element('text', {x : x + 3, y : 10}, label));
        }
    }
    map.append(element(
        'text', {x : left, y : bottom + 12},
        `${along.name} from ${grouped(along.values[0])} to ${grouped(along.values.at(-1))}`));
    return element('div', {class : 'sweep'}, name, map);
}

/** @type {function(number): number[]} */
function ticksBelow(highest) {
    const power = 10 ** Math.floor(Math.log10(highest / 2));
    const step = highest / power > 8 ? 2 * power : power;
    return Array.from({length : Math.ceil(highest / step)}, (_, turn) => turn * step);
}

/** @type {function(Case[], ?number): Element} */
function bandwidthChart(cases, peak) {
    const [left, bottom] = [ 50, 240 ];
    const highest = 1.08 * cases.reduce((most, one) => Math.max(most, one.rate), peak ?? 0);
    const largest =
        cases.reduce((most, one) => Math.max(most, Math.ceil(Math.log2(one.bytes))), 10);
    const xOf = bytes => left + Math.log2(bytes) / largest * (WIDTH - left - 30);
    const yOf = rate => bottom - rate / highest * (bottom - 10);
    const chart = element('svg', {viewBox : `0 0 ${WIDTH} ${bottom + 20}`, role : 'img'});
    for (const rate of ticksBelow(highest)) {
        chart.append(element('line', {x1 : left, x2 : WIDTH, y1 : yOf(rate), y2 : yOf(rate)}),
                     element('text', {x : 0, y : yOf(rate) + 4}, grouped(rate)));
    }
    for (let power = 0; power <= largest; power += 5) {
        chart.append(
            element('text', {x : xOf(2 ** power) - 12, y : bottom + 15}, bytesText(2 ** power)));
    }
    if (peak) {
        chart.append(
            element('line',
                    {class : 'mark', x1 : left, x2 : WIDTH, y1 : yOf(peak), y2 : yOf(peak)}),
            element('text', {x : left + 4, y : yOf(peak) - 4},
                    `the card's peak, ${grouped(peak)} GB/s`));
    }
    // Points that would cover each other are drawn once.
    const points = new Map(cases.map(
        one => [`${Math.round(xOf(one.bytes) / 2)} ${Math.round(yOf(one.rate) / 2)}`, one]));
    points.forEach(
        one => chart.append(element('circle', {
            class : one.probe === 'vector_add' ? 'pass' : 'caught',
            cx : xOf(one.bytes),
            cy : yOf(one.rate),
            r : 2.5
        },
                                    element('title', {}, `${one.id}: ${grouped(one.rate)} GB/s`))));
    return chart;
}

/**
 * @param {{t_s: number, kernels: number}[]} growth
 * @param {{id: string, t_s: number, verdict: string}[]} findings
 * @returns {Element}
 */
function growthChart(growth, findings) {
    const [left, bottom] = [ 50, 240 ];
    const last = growth.at(-1);
    const [highest, latest] = [ 1.08 * Math.max(last.kernels, 10), Math.max(last.t_s, 1) ];
    const xOf = seconds => left + Math.min(seconds / latest, 1) * (WIDTH - left - 30);
    const yOf = kernels => bottom - kernels / highest * (bottom - 10);
    const chart = element('svg', {viewBox : `0 0 ${WIDTH} ${bottom + 20}`, role : 'img'});
    for (const kernels of ticksBelow(highest)) {
        chart.append(element('line', {x1 : left, x2 : WIDTH, y1 : yOf(kernels), y2 : yOf(kernels)}),
                     element('text', {x : 0, y : yOf(kernels) + 4}, grouped(kernels)));
    }
    for (const seconds of ticksBelow(latest)) {
        chart.append(
            element('text', {x : xOf(seconds) - 6, y : bottom + 15}, `${grouped(seconds)} s`));
    }
    chart.append(element(
        'polyline',
        {points : growth.map(point => `${xOf(point.t_s)},${yOf(point.kernels)}`).join(' ')}));
    for (const {id, t_s, verdict} of findings) {
        const reached = (growth.find(point => point.t_s >= t_s) ?? last).kernels;
        chart.append(element('circle', {class : verdict, cx : xOf(t_s), cy : yOf(reached), r : 4},
                             element('title', {}, id)));
    }
    return chart;
}
