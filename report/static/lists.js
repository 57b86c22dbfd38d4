// Tables. A column is [title, value, options], where `value` is a field or a function of the row.
const PAGE_ROWS = matchMedia("(max-width: 760px)").matches ? 10 : 25;
const PRINTED_ROWS = 100;
// Each list's search, order and page, so that going back finds them.
const listStates = new Map();

const valueOf = ([, value], row) => (typeof value === "function" ? value(row) : row[value]);
const figure = (title, value, format = score) => [title, value, { format, isNumber: true }];
// It is one column on the page, and three in a download.
const ranged = (title, value, low, high, format = score) => [title, value, {
  isNumber: true, ends: [[`${title}, from`, low], [`${title}, to`, high]],
  show: (row) => [format(row[value]), " ", rangeNote(row[low], row[high], format)],
}];
const status = (title, field, names = BADGES) => [title, (row) => names[row[field]]?.[1], { show: (row) => badge(row[field], names) }];

function shown(column, row) {
  const { show, format } = column[2] ?? {};
  const value = valueOf(column, row);
  return element("span", null, show ? show(row) : format ? format(value) : String(value ?? ""));
}

function plainTable(columns, rows) {
  const kind = (column) => (column[2]?.isNumber ? "number" : null);
  return element("table", null,
    element("thead", null, element("tr", null, columns.map((column) => element("th", { scope: "col", class: kind(column) }, column[0])))),
    element("tbody", null, rows.map((row) =>
      element("tr", null, columns.map((column) => element("td", { class: kind(column), "data-title": column[0] }, shown(column, row)))))));
}

// An apostrophe keeps a spreadsheet from taking text for a formula, as in aq_export. The package takes it off again.
function csvCell(value) {
  const text = String(value ?? "");
  const safe = /^[-+]?[0-9]+(\.[0-9]+)?$/.test(text) ? text : text.replace(/(^|[;\t\r\n])('*[\s"]*[-+=@＝＋－＠])/g, "$1'$2");
  return `"${safe.replaceAll('"', '""')}"`;
}

function downloadButton(text, name, shownColumns, rows) {
  const columns = shownColumns.flatMap((column) => [column, ...(column[2]?.ends ?? [])]);
  const onclick = () => {
    const lines = [columns.map(([title]) => title), ...rows().map((row) => columns.map((column) => valueOf(column, row)))];
    const file = new Blob(["\ufeff", lines.map((line) => line.map(csvCell).join(",") + "\r\n").join("")], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(file), download: `${name}.csv` }).click();
  };
  return element("button", { type: "button", onclick }, text);
}

function leftOut(rows, total = rows[0]?.total) {
  return total > rows.length && element("div", { class: "left-out" },
    paragraph(`This page holds the first ${count(rows.length)} of ${count(total)} rows. This command exports them all:`),
    element("code", null, "dbt run-operation aq_export --args '{format: csv}'"));
}

// A whole list, to search, sort and download. Columns without a value are left out.
function list(name, allColumns, rows, { total, button } = {}) {
  const columns = allColumns.filter((column) => rows.some((row) => (valueOf(column, row) ?? "") !== ""));
  if (isPrinting) {
    const rest = rows.length > PRINTED_ROWS && note(`These are the first ${PRINTED_ROWS} of ${count(rows.length)}. The report's file has them all.`);
    return [plainTable(columns, rows.slice(0, PRINTED_ROWS)), rest];
  }
  const table = element("table", { "aria-label": name });
  const holder = element("div", { class: "list", "data-name": name }, table);
  const key = `${location.hash} ${name}`;
  const view = new DataTable(table, {
    stateSave: true,
    stateSaveCallback: (_, state) => listStates.set(key, state),
    stateLoadCallback: () => listStates.get(key) ?? null,
    data: rows,
    order: [],
    autoWidth: false,
    pageLength: PAGE_ROWS,
    lengthMenu: [PAGE_ROWS, 100, 1000],
    paging: rows.length > PAGE_ROWS,
    language: { entries: { _: "rows", 1: "row" }, zeroRecords: "Nothing matches." },
    columns: columns.map((column) => ({
      title: column[0],
      data: null,
      type: column[2]?.isNumber ? "num" : "string",
      className: column[2]?.isNumber ? "number" : "",
      orderSequence: ["asc", "desc"],
      // DataTables would take a string to display for HTML, so it gets a node.
      render: (_, use, row) => (use === "display" ? shown(column, row) : valueOf(column, row) ?? ""),
      createdCell: (cell) => cell.setAttribute("data-title", column[0]),
    })),
  });
  const found = () => view.rows({ search: "applied", order: "applied" }).data().toArray();
  holder.prepend(element("div", { class: "buttons" }, button?.(found), downloadButton("Download the list", name, columns, found)));
  return [leftOut(rows, total), holder];
}
