const report = JSON.parse(document.getElementById('data').textContent);

/** @type {function(string, ...(Element|string)): void} */
const addSection = (title, ...parts) => document.body.append(element('h2', {}, title), ...parts);

/** @type {function(string[][]): Element} */
const legend = entries =>
    element('p', {class : 'legend faint'},
            ...entries.map(([ state, text ]) => element(
                               'span', {}, element('b', {class : state}, '\u25a0 '), text)));

/** @type {function(): void} */
function showVerdict() {
    const [state, word] = {
        0 : [ 'pass', 'Passed' ],
        1 : [ 'fail', 'Failed' ],
        3 : [ 'error', 'Could not test' ]
    }[report.exit_code] ?? [ 'error', 'Interrupted' ];
    document.body.append(
        element('p', {class : 'faint'}, report.subject),
        report.card_verdict
            ? element('h1', {}, element('span', {class : state}, report.card_verdict),
                      `; of its cases, ${report.summary}`)
        : report.exit_code === 0 && report.is_mostly_skipped
            ? element('h1', {class : 'known'}, report.summary)
            : element('h1', {}, element('span', {class : state}, word), `: ${report.summary}`),
        report.stopped ? element('p', {class : 'known'}, `Incomplete: ${report.stopped}`) : '',
        ...report.caveats.map(caveat => element('p', {class : 'known'}, caveat)),
        table([], [...report.environment, [ 'Command', report.command ] ]));
}

/** @type {function(): void} */
function showHealth() {
    if (report.health) {
        const {status, coverage, lines} = report.health;
        document.body.append(element('h2', {}, 'The GPU\'s health: ',
                                     element('span', {class : status}, status), coverage),
                             element('ul', {}, ...lines.map(line => element('li', {}, line))));
    }
}

/** @type {function(): void} */
function showHunt() {
    if (report.growth.length > 0) {
        addSection('Kernels reached, by seconds',
                   legend([ [ 'fail', 'a finding' ], [ 'known', 'a known fault' ] ]),
                   growthChart(report.growth, report.failures));
    }
    for (const {heading, header, rows} of report.hunt_tables) {
        addSection(heading, paged(rows, 50, some => [table(header, some)]));
    }
}

/** @type {function(): void} */
function showFailures() {
    const draw = (failure, at) => element(
        'details', at < 2 ? {open : ''} : {},
        element(
            'summary', {}, element('b', {class : failure.verdict}, failure.verdict),
            ` ${failure.id}`,
            element('span', {class : 'faint'},
                    failure.cases > 1 ? `, and ${grouped(failure.cases - 1)} more like it` : '')),
        element('pre', {}, failure.evidence.join('\n')));
    if (report.failures.length > 0) {
        addSection('Failures', paged(report.failures, 50, some => some.map(draw)));
    }
}

/** @type {function(): void} */
function showLimits() {
    const rows = [];
    for (const {id,
                limit} of report.cases.filter(one => one.limit && one.probe !== 'launch_limit')) {
        const memory = `${bytesText(limit.free_memory ?? limit.total_memory)} free of ${
            bytesText(limit.total_memory)}`;
        rows.push([
            `${id}: ${limit.parameter}`, limit.bytes > 0 ? memory : '',
            grouped(limit.last_ok) + (limit.bytes > 0 ? ` (${bytesText(limit.bytes)})` : ''),
            grouped(limit.first_bad)
        ]);
    }
    if (report.limits.rows.length > 0) {
        addSection('Launch limits', table(report.limits.header, report.limits.rows));
    }
    if (rows.length > 0) {
        addSection(
            'Limits found',
            paged(
                rows, 50,
                some => [table(
                    [ 'Limit', 'Memory', 'Largest that was right', 'First that was not' ], some)]));
    }
}

/** @type {function(): void} */
function showLoads() {
    if (report.loads.rows.length > 0) {
        addSection('Sustained load',
                   paged(report.loads.rows, 50, some => [table(report.loads.header, some)]));
    }
}

/** @type {function(): void} */
function showTelemetry() {
    if (report.telemetry_lines.length > 0) {
        addSection('Telemetry', element('pre', {}, report.telemetry_lines.join('\n')),
                   ...timelines(report.telemetry));
    }
}

/** @type {function(): void} */
function showSweeps() {
    const sweeps = new Map();
    for (const one of report.cases.filter(one => one.id.split('/').length > 2)) {
        const name = one.id.split('/', 2).join('/');
        (sweeps.get(name) ?? sweeps.set(name, []).get(name)).push(one);
    }
    const gravest = cases => cases.reduce(
        (most, one) => Math.max(most, GRAVITY.indexOf(stateOf(one))), GRAVITY.indexOf('caught'));
    const ordered = [...sweeps ]
                        .filter(([, cases ]) => widestAxis(cases, 'number').name)
                        .map(([ name, cases ]) => ({name, cases, gravity : gravest(cases)}))
                        .sort((left, right) => right.gravity - left.gravity ||
                                               right.cases.length - left.cases.length);
    if (ordered.length > 0 && report.hunt_tables.length === 0) {
        addSection('Sweeps', legend([
                       [ 'pass', 'right' ], [ 'caught', 'caught or refused, as expected' ],
                       [ 'known', 'known fault' ], [ 'fail', 'failed' ], [ 'error', 'error' ],
                       [ 'skip', 'skipped' ]
                   ]),
                   paged(ordered, 8, some => some.map(({name, cases}) => sweepMap(name, cases))));
    }
}

/** @type {function(): void} */
function showBandwidth() {
    const timed = report.cases.filter(one => one.rate > 0 && one.bytes > 0);
    if (timed.length > 0) {
        addSection('Bandwidth in GB/s, by size',
                   legend([ [ 'pass', 'vector_add' ], [ 'caught', 'other probes' ] ]),
                   bandwidthChart(timed, report.device.peak_gb_per_s));
    }
}

// The filter starts from the address's fragment, so that a link can point at some cases.
/** @type {function(): void} */
function showCases() {
    const words = element('input', {
        type : 'search',
        placeholder : 'Words of the id, verdict, outcome or reason',
        'aria-label' : 'Filter'
    });
    const found = element('div', {id : 'cases'});
    const texts = report.cases.map(
        one => `${one.id} ${one.verdict} ${one.outcome} ${one.reason ?? ''}`.toLowerCase());
    const row = one => [element('td', {class : one.verdict}, one.verdict), one.id,
                        one.reason ?? (one.rate ? `${grouped(one.rate)} GB/s` : '')];
    words.oninput = () => {
        const wanted = words.value.toLowerCase().split(' ');
        const cases =
            report.cases.filter((one, at) => wanted.every(word => texts[at].includes(word)));
        found.replaceChildren(
            element('p', {class : 'faint'},
                    `${grouped(cases.length)} of ${grouped(report.cases.length)}`),
            paged(cases, 100, some => [table([ 'Verdict', 'Case', '' ], some.map(row))]));
    };
    words.value = new URLSearchParams(location.hash.slice(1)).get('filter') ?? '';
    words.oninput();
    addSection(report.hunt_tables.length > 0 ? 'Cases that did not pass' : 'Cases', words, found);
}

[showVerdict, showHealth, showHunt, showFailures, showLoads, showTelemetry, showLimits, showSweeps,
 showBandwidth, showCases]
    .forEach(show => show());
