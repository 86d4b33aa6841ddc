'use strict';

/**
 * Children that are strings become text nodes, so a scenario's words are never markup.
 * @param {string} tag
 * @param {Object<string, string|number>} attributes
 * @param {...(Node|string)} children
 * @returns {Element}
 */
function element(tag, attributes, ...children) {
    const isDrawing =
        [ 'svg', 'rect', 'line', 'text', 'circle', 'polyline', 'title' ].includes(tag);
    const made = isDrawing ? document.createElementNS('http://www.w3.org/2000/svg', tag)
                           : document.createElement(tag);
    Object.entries(attributes).forEach(([ name, value ]) => made.setAttribute(name, value));
    made.append(...children);
    return made;
}

/**
 * @param {string[]} header
 * @param {(Element|string)[][]} rows A cell is its text, or a ready `td`.
 * @returns {Element}
 */
function table(header, rows) {
    const cell = content => typeof content === 'string' ? element('td', {}, content) : content;
    return element('table', {}, element('tr', {}, ...header.map(text => element('th', {}, text))),
                   ...rows.map(row => element('tr', {}, ...row.map(cell))));
}

/**
 * Shows `step` of the items at a time, with a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {number} step
 * @param {function(Item[]): Element[]} draw
 * @returns {Element}
 */
function paged(items, step, draw) {
    const holder = element('div', {});
    const show = count => {
        const more = element('button', {}, `Show more of ${grouped(items.length)}`);
        more.onclick = () => show(count + step);
        holder.replaceChildren(...draw(items.slice(0, count)), count < items.length ? more : '');
    };
    show(step);
    return holder;
}

/** @type {function(number): string} */
const grouped = number => number.toLocaleString('en-US');

/** @type {function(number): string} */
function bytesText(bytes) {
    const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
    return `${Number((bytes / 1024 ** power).toPrecision(4))} ${
            ['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}
