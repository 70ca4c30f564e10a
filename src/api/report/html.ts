// Markup in which a user's text can only be text.

import { printable } from '../../base/wording.ts';

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (typeof content === 'object') return content.map(markupOf).join('');
  return content === false || content === undefined ? '' : escapeHtml(printable(String(content)));
}

/** A template that escapes all that is put into it, except what it made itself. */
export const html = (parts: TemplateStringsArray, ...contents: Content[]): Html =>
  new Html(parts.map((part, at) => part + markupOf(contents[at])).join(''));

/** The columns from `firstFigure` on hold figures. */
export function table([header, ...rows]: readonly (readonly Content[])[], firstFigure: number = 1): Html {
  const kind = (at: number): string => (at < firstFigure ? 'words' : 'figure');
  return html`<table><thead><tr>${header.map((cell, at) => html`<th class="${kind(at)}">${cell}</th>`)}</tr></thead>
<tbody>${rows.map((cells) => html`<tr>${cells.map((cell, at) => html`<td class="${kind(at)}">${cell}</td>`)}</tr>\n`)}</tbody></table>`;
}

export const list = (items: readonly Content[]): Html =>
  html`<ul>${items.filter(Boolean).map((item) => html`<li>${item}</li>`)}</ul>`;

export const section = (title: string, ...contents: Content[]): Html =>
  html`<section><h2>${title}</h2>\n${contents}</section>\n`;

const STYLE = `
:root { --ink: #1b2430; --soft: #525c69; --line: #d9dee5; --band: #1f6bb0; --tone: #1f5c96; }
.certified { --tone: #17693f; } .short { --tone: #9a4a06; }
* { box-sizing: border-box; print-color-adjust: exact; }
html { font: 16px/1.55 system-ui, sans-serif; color: var(--ink); background: #fff; }
body { max-width: 48rem; margin: 0 auto; padding: 3rem 1.25rem; overflow-wrap: anywhere; }
header { border-top: 6px solid var(--tone); padding-top: 1.25rem; }
.standing { margin: 0; color: var(--tone); font-size: .85rem; font-weight: 700; letter-spacing: .08em; text-transform: uppercase; }
h1 { font: 600 clamp(1.45rem, 5vw, 2.1rem)/1.22 Georgia, serif; margin: .5rem 0 .8rem; }
h2 { font: 600 1.25rem/1.3 Georgia, serif; margin: 2.4rem 0 .6rem; padding-top: .8rem; border-top: 1px solid var(--line); }
h2, h3, h2 + p, h3 + p { break-after: avoid; }
h3, figcaption { font-size: .95rem; font-weight: 600; margin: 1.3rem 0 .3rem; }
p { margin: .6rem 0; } header p + h1 + p { font-size: 1.08rem; } .note, dt, th { color: var(--soft); font-size: .85rem; }
dl { display: grid; grid-template-columns: 8rem 1fr; gap: .35rem 1rem; align-items: baseline; margin: 1.5rem 0 0; padding: 1rem 1.2rem; background: #f3f5f8; border-radius: 6px; }
dd { margin: 0; } ul { margin: .6rem 0; padding-left: 1.2rem; } li { margin: .3rem 0; }
figure { margin: 0; padding-bottom: 2.9rem; } figure, tr, li, dl, blockquote { break-inside: avoid; }
figure > svg { display: block; width: calc(100% - 3.6rem); margin: .9rem .9rem 0 2.7rem; overflow: visible; font-size: .78rem; fill: var(--soft); }
.grid { stroke: var(--line); } .target { stroke: var(--ink); stroke-dasharray: 5 4; stroke-width: 1.5; }
.area { fill: var(--band); opacity: .14; } .edge { fill: none; stroke: var(--band); stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
table { width: 100%; margin: .6rem 0; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem 0 .3rem .9rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: baseline; }
th { font-weight: 600; border-color: var(--ink); vertical-align: bottom; overflow-wrap: normal; } th::first-letter { text-transform: uppercase; }
tr > :first-child { padding-left: 0; } .words { min-width: 5.5rem; } .figure { text-align: right; } td.figure { white-space: nowrap; }
.range { display: inline-block; width: 7rem; height: .6rem; margin-left: .8rem; background: #e9edf2; } .range rect { fill: var(--band); }
pre, blockquote { margin: .6rem 0; padding: .8rem 1.2rem; background: #f3f5f8; border-radius: 6px; }
pre, code { font: .85rem/1.5 ui-monospace, monospace; white-space: pre-wrap; } blockquote { font-family: Georgia, serif; }
@media screen and (max-width: 34rem) {
  body { padding: 1rem; } dl { grid-template-columns: 5.5rem 1fr; padding: .8rem; font-size: .9rem; } .range { display: none; }
  table, th { font-size: .75rem; } th, td { padding-left: .5rem; } td.figure { white-space: normal; overflow-wrap: normal; }
}
@page { margin: 18mm; @bottom-right { content: counter(page) " of " counter(pages); font: 8pt system-ui, sans-serif; } }
@media print { html { font-size: 10pt; } body { max-width: none; padding: 0; } h2 { margin-top: 1.5rem; } }`;

/** A page that runs nothing and fetches nothing. */
export function page(title: string, tone: string, body: Content): string {
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${new Html(STYLE)}</style></head>
<body class="${tone}"><main>${body}</main></body></html>
`.markup;
}
