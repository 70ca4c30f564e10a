import { escapeHtml } from '../../api/report/html.ts';

const STYLE = `
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 760px; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ddd; }
h3, .legend { margin: 0.3rem 0; }
figure { margin: 1.5rem 0; }
figcaption { color: #555; font-size: 0.92rem; }
.legend span { display: inline-block; margin-right: 1.2rem; font-size: 0.9rem; }
.legend i { display: inline-block; width: 0.9rem; height: 0.3rem; margin-right: 0.4rem; vertical-align: middle; }
svg { max-width: 100%; height: auto; }
h1 { overflow-wrap: anywhere; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 0.88rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.5rem; text-align: right; border-bottom: 1px solid #eee; white-space: nowrap; }
th { white-space: normal; }
th:first-child, td:first-child { text-align: left; white-space: normal; min-width: 4rem; }
@media (max-width: 520px) {
  svg text { font-size: 18px; }
  table { font-size: 0.75rem; }
  th, td { padding: 0.2rem; white-space: normal; }
}`;

/** A page that needs no other file. `body` is HTML; the title is text. */
export function htmlPage(title: string, body: readonly string[]): string {
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title><style>${STYLE}</style></head>
<body><h1>${escapeHtml(title)}</h1>
${body.join('\n')}
</body></html>
`;
}

/** The first row is the header. */
export function htmlTable(rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[], tag: string): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join('')}</tr>`;
  return `<div class="wide" tabindex="0"><table>${rows.map((cells, index) => line(cells, index === 0 ? 'th' : 'td')).join('\n')}</table></div>`;
}
