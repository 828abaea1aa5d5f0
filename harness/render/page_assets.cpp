#include "render/page_assets.hpp"

namespace warpgauge {

// The hues are Okabe and Ito's, adjusted for contrast. A marker or a word always repeats them.
std::string_view chart_style() {
  return R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1b1f24; --faint: #57606a; --rule: #d8dee4;
  --panel: #f3f5f7; --blue: #0072b2; --orange: #c85200; --green: #00835f; --pink: #b04a8c;
  --olive: #8a6d00; --grey: #6e7781; --heat: 86 180 233; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14181d; --ink: #e6edf3; --faint: #a2adb9; --rule: #343c45; --panel: #1e242b;
    --blue: #56b4e9; --orange: #ff8a4c; --green: #2fcb9b; --pink: #e39ac4; --olive: #e6c84a;
    --grey: #98a2ad; --heat: 0 100 160; }
}
.blue { color: var(--blue); } .orange { color: var(--orange); } .green { color: var(--green); }
.pink { color: var(--pink); } .olive { color: var(--olive); } .grey { color: var(--grey); }
.chart { font: 13px system-ui, sans-serif; background: var(--paper); }
.chart text { fill: var(--ink); }
.chart .title { font-weight: 600; font-size: 14px; }
.chart .label { fill: var(--faint); stroke: var(--paper); stroke-width: 3px; paint-order: stroke; }
.tick { stroke: var(--rule); }
.guide { stroke: var(--faint); stroke-dasharray: 4 3; }
.line { fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linejoin: round; }
.range { stroke: currentColor; stroke-width: 1.2; opacity: .4; }
.mark { fill: currentColor; }
)";
}

std::string_view page_style() {
  return R"(
body { margin: 0; background: var(--paper); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
  -webkit-text-size-adjust: 100%; }
main { max-width: 72rem; margin: auto; padding: 1rem 1rem 3rem; }
h1 { font-size: 1.55rem; line-height: 1.25; } h2 { font-size: 1.2rem; margin: 2rem 0 .4rem; }
h3 { font-size: 1rem; margin: 1rem 0 .4rem; }
h1, h2, h3, p, caption, .plot { overflow-wrap: anywhere; }
p { margin: .3rem 0; max-width: 52rem; }
.note, output { color: var(--faint); } output { white-space: nowrap; }
.warning { border-left: 4px solid var(--orange); background: var(--panel); padding: .4rem .7rem; }
.warning::before { content: "Warning: "; font-weight: 600; }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 26rem), 1fr));
  gap: 1rem 2rem; margin: .8rem 0; }
.grid .chart { width: 100%; height: auto; }
.scroll { overflow: auto; max-height: 80vh; margin-top: .4rem; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; text-align: left; vertical-align: top; }
tbody tr { border-top: 1px solid var(--rule); }
thead th { position: sticky; top: 0; background: var(--panel); white-space: nowrap; }
.number { text-align: right; white-space: nowrap; }
td:not(.number) { min-width: min-content; max-width: 38rem; overflow-wrap: break-word; }
th button { all: unset; cursor: pointer; }
th button:focus-visible { outline: 2px solid var(--blue); }
th button::after { content: " \2195"; color: var(--faint); }
th[aria-sort=ascending] button::after { content: " \2191"; color: var(--ink); }
th[aria-sort=descending] button::after { content: " \2193"; color: var(--ink); }
input, select { font: inherit; padding: .35rem .5rem; margin: .4rem .6rem .2rem 0; max-width: 100%;
  box-sizing: border-box; }
caption { text-align: left; font-weight: 600; padding-bottom: .3rem; }
.heat { width: 100%; font-size: .8rem; }
.heat th, .heat td { padding: .2rem .3rem; text-align: right; border: 1px solid var(--paper); }
.heat td { background: rgb(var(--heat) / var(--share, 0)); }
.heat .best { font-weight: 700; }
.heat .untimed { text-align: center; font-size: .72rem;
  background: repeating-linear-gradient(135deg, var(--paper) 0 4px, var(--rule) 4px 6px); }
.plot { font-size: .9rem; margin-top: .6rem; }
.plot > div { display: grid; grid-template-columns: 6fr 5fr 6fr; gap: 0 1.6rem; align-items: center; }
.plot svg { width: 100%; height: 1.7rem; overflow: visible; }
.plot text { fill: var(--faint); font-size: .8rem; }
@media (max-width: 44rem) {
  td { white-space: nowrap; } td:not(.number) { max-width: none; }
  .heat { font-size: .68rem; } .heat th, .heat td { padding: .25rem .12rem; }
  .heat .untimed { font-size: .62rem; }
  .plot > div { display: block; padding: .2rem 0; border-bottom: 1px solid var(--rule); }
  .plot > div > svg { display: block; width: 86%; margin: auto; }
}
)";
}

std::string_view page_script() {
  return R"js(
'use strict';
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const words = new Intl.Collator('en', {numeric: true});
const units = {ns: 1e-3, ms: 1e3, s: 1e6};

function figure(text) {
  const power = /^2\^(\d+)$/.exec(text);
  if (power) return 2 ** power[1];
  return parseFloat(text) * (units[text.split(' ')[1]] ?? 1);
}

function sortBy(table, header) {
  const sign = header.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute('aria-sort');
  header.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
  const numeric = header.classList.contains('number');
  const body = table.tBodies[0];
  const entries = Array.from(body.rows, row => {
    const text = row.cells[header.cellIndex].textContent;
    const key = numeric ? figure(text) : text;
    return {row, key, blank: key === '' || Number.isNaN(key)};
  });
  const compare = numeric ? (a, b) => a - b : words.compare;
  entries.sort((a, b) => a.blank || b.blank ? a.blank - b.blank : sign * compare(a.key, b.key));
  body.replaceChildren();
  for (const {row} of entries) body.append(row);
}

function addFilter(table) {
  const entries = Array.from(table.tBodies[0].rows, row =>
      ({row, text: Array.from(row.cells, cell => cell.textContent).join(' ').toLowerCase()}));
  const input = element('input', {type: 'search', placeholder: 'Filter by words'});
  input.setAttribute('aria-label', 'Filter the rows');
  const count = element('output');
  input.oninput = () => {
    const wanted = input.value.toLowerCase().split(/\s+/);
    for (const {row, text} of entries) row.hidden = !wanted.every(word => text.includes(word));
    count.value = `${entries.filter(({row}) => !row.hidden).length} of ${entries.length} rows`;
  };
  input.oninput();
  table.parentNode.before(input, count);
}

for (const table of document.querySelectorAll('table.sortable')) {
  addFilter(table);
  for (const header of table.tHead.rows[0].cells) {
    header.replaceChildren(element('button', {type: 'button', textContent: header.textContent}));
    header.onclick = () => sortBy(table, header);
  }
}

for (const chooser of document.querySelectorAll('.chooser')) {
  const choices = Array.from(chooser.children);
  if (choices.length < 2) continue;
  const select = element('select');
  for (const choice of choices) select.add(new Option(choice.firstChild.textContent));
  select.add(new Option('All'));
  select.onchange = () => choices.forEach((choice, index) => {
    choice.hidden = select.selectedIndex !== index && select.selectedIndex !== choices.length;
  });
  select.onchange();
  const label = element('label', {textContent: `${chooser.dataset.label} `});
  label.append(select);
  chooser.before(label);
}
)js";
}

}  // namespace warpgauge
