import { strToU8, zipSync } from 'fflate';

const TYPES = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;

/**
 * Its first tab is a chart. The styles from 1 on are a date, a date and time, a time, a count of hours, a count of days and a
 * code of five digits. `settings` goes in the workbook's own part, and `hidden` holds the rows of a hidden sheet.
 */
export function book(rows, after = '', { settings = '', hidden } = {}) {
  const sheet = (some, tail = '') =>
    `<worksheet><sheetData>${some.map((cells) => `<row>${cells}</row>`).join('')}</sheetData>${tail}</worksheet>`;
  const hiddenTab = hidden ? '<sheet name="Old" state="veryHidden" r:id="h"/>' : '';
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${TYPES}" xmlns:x15="x15"><sheets><sheet name="Chart" r:id="c"/>${hiddenTab}<sheet name="Data" r:id="d"/></sheets>${settings}</workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="c" Type="${TYPES}/chartsheet" Target="chartsheets/sheet1.xml"/><Relationship Id="d" Type="${TYPES}/worksheet" Target="/xl/worksheets/data.xml"/><Relationship Id="h" Type="${TYPES}/worksheet" Target="/xl/worksheets/old.xml"/></Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd hh:mm"/><numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;"/><numFmt numFmtId="166" formatCode="00000"/></numFmts><cellXfs>${[0, 14, 164, 20, 46, 165, 166].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    'xl/worksheets/data.xml': sheet(rows, after),
    'xl/worksheets/old.xml': sheet(hidden ?? []),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}
