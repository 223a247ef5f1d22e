"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const $ = selector => document.querySelector(selector);
const number = n => n.toLocaleString("en-US");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const figure = x => x < 1e6 ? String(Number(x.toPrecision(4))) : x.toPrecision(4);
const at = (column, i) => column.values[column.index[i]];

// All text enters the page through this function, as text nodes.
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const elementOfType = (data.type.values ?? []).map(type => data.elements.find(e => e === type.replace(/\d+$/, "")) ?? "other");
const elementOf = i => elementOfType[data.type.index[i]];
const suiteOf = operation => operation.split("/")[0];
const statusOf = i => data.statuses[data.status[i]];
const names = (data.status ?? []).map((_, i) => [data.operation, data.type, data.form].map(c => at(c, i)).filter(Boolean).join("/"));
const accuracyRow = new Map((data.accuracy.case ?? []).map((i, row) => [i, row]));
const badge = status => make("span", { className: `badge ${status.tone}` }, status.name);

// The statuses chosen, with none meaning all, and a cell or finding that narrows the list of cases.
const chosen = new Set();
let focused = null;
let matching = [];

// fill shows items a page at a time, so that a large run stays quick.
function fill(id, caption, items, page, draw) {
  const section = $(id), rows = section.querySelector(".rows");
  section.querySelector("small").textContent = caption;
  section.querySelector(".more")?.remove();
  rows.replaceChildren();
  const more = make("button", { className: "more" });
  more.onclick = () => {
    rows.append(...items.slice(rows.childElementCount, rows.childElementCount + page).map(draw));
    more.hidden = rows.childElementCount >= items.length;
    more.textContent = `Show more (${number(items.length - rows.childElementCount)} left)`;
  };
  more.onclick();
  section.append(more);
}

function focusOn(label, test) {
  focused = test;
  $("#focus").hidden = !test;
  $("#focus").textContent = `${label} ✕`;
  drawCases();
  if (test) $("#cases").scrollIntoView();
}

function detailOf(i) {
  if (data.details[i]) return data.details[i];
  if (at(data.reason, i)) return at(data.reason, i);
  const lines = [], row = accuracyRow.get(i);
  if (row !== undefined) {
    const { ulp, bound, operands } = data.accuracy;
    lines.push(`worst error ${figure(ulp[row])} ulp (${bound[row] < 0 ? "no bound" : `bound ${figure(bound[row])}`}) at ${at(operands, row)}`);
  }
  if (data.finding[i]) lines.push(`Part of finding ${data.finding[i]}. record.jsonl has this case's details.`);
  const quoted = `'${names[i].replaceAll("'", "'\\''")}'`;
  lines.push("replay      " + data.replay.replace("conform run CASE", () => `conform run ${quoted}`));
  return lines.join("\n");
}

function drawCases() {
  const cases = (focused ? matching.filter(focused) : matching).toSorted((a, b) => data.status[a] - data.status[b]);
  fill("#cases", count(cases.length, "case"), cases, 100, i =>
    make("details", {}, make("summary", {}, badge(statusOf(i)), names[i]), make("pre", {}, detailOf(i))));
}

function drawFindings() {
  const numbers = [...new Set(matching.map(i => data.finding[i]))].filter(Boolean).sort((a, b) => a - b);
  const caption = count(numbers.length, "finding") + (data.moreFindings ? `, and ${number(data.moreFindings)} more not listed` : "");
  fill("#findings", caption, numbers, 15, n => {
    const f = data.findings[n - 1];
    const list = make("button", { onclick: () => focusOn(`Finding ${n}`, i => data.finding[i] === n) }, `List ${count(f.count, "case")}`);
    const link = f.reproducer ? make("a", { href: f.reproducer }, "Reproducer") : "";
    return make("details", { open: n === numbers[0] },
      make("summary", {}, badge(statusOf(f.example)), `${n}. ${f.title} `, make("small", {}, count(f.count, "case"))),
      make("p", {}, `Affects ${f.scope}. For example, ${names[f.example]}:`),
      make("pre", {}, detailOf(f.example)), make("p", {}, list, " ", link));
  });
}

function drawMap() {
  const rows = new Map(), elements = new Set();
  for (const i of matching) {
    const operation = at(data.operation, i), element = elementOf(i), status = data.status[i];
    if (!rows.has(operation)) rows.set(operation, { operation, worst: status, cells: new Map() });
    const row = rows.get(operation);
    if (!row.cells.has(element)) row.cells.set(element, data.statuses.map(() => 0));
    row.cells.get(element)[status]++;
    row.worst = Math.min(row.worst, status);
    elements.add(element);
  }
  const columns = [...data.elements, "other"].filter(e => elements.has(e));
  $("#map thead").replaceChildren(make("tr", {}, ...["Operation", ...columns].map(text => make("th", {}, text))));
  fill("#map", count(rows.size, "operation"), [...rows.values()].sort((a, b) => a.worst - b.worst), 300, row =>
    make("tr", {}, make("th", {}, row.operation), ...columns.map(e => make("td", {}, mapCell(row.operation, e, row.cells.get(e))))));
}

function mapCell(operation, element, counts) {
  if (!counts) return "";
  const present = data.statuses.map((status, s) => ({ ...status, count: counts[s] })).filter(status => status.count);
  const sum = statuses => statuses.reduce((n, status) => n + status.count, 0);
  const tone = present[0].tone, worst = sum(present.filter(status => status.tone === tone)), all = sum(present);
  return make("button", {
    className: `badge ${tone}`,
    title: `${operation}/${element}: ${present.map(status => `${status.count} ${status.name}`).join(", ")}`,
    onclick: () => focusOn(`${operation}/${element}`, i => at(data.operation, i) === operation && elementOf(i) === element),
  }, worst === all ? String(all) : `${worst}/${all}`);
}

// Relaxed math has bounds of its own.
const accuracyLabel = i => at(data.operation, i) + (at(data.form, i).endsWith("relaxed") ? ", relaxed" : "");

function drawAccuracy() {
  const { ulp, bound, operands } = data.accuracy, worst = new Map();
  for (const i of matching) {
    const row = accuracyRow.get(i);
    if (row === undefined) continue;
    const share = bound[row] < 0 ? -1 : ulp[row] === 0 ? 0 : ulp[row] / bound[row];
    const key = `${accuracyLabel(i)}/${elementOf(i)}`, old = worst.get(key);
    if (!old || share > old.share || share === old.share && ulp[row] > ulp[old.row]) worst.set(key, { i, row, share });
  }
  // Correctly rounded results sit at their bound by design, so they go after those that could do better.
  const rank = ({ row, share }) => share > 0 && share <= 1 && bound[row] <= 0.5 ? 0 : Math.min(share, Number.MAX_VALUE);
  fill("#accuracy", count(worst.size, "row"), [...worst.values()].sort((a, b) => rank(b) - rank(a)), 300, ({ i, row, share }) => {
    const bar = make("div", { className: share > 1 ? "fail" : "" });
    bar.style.width = `${Math.min(80 * share, 100)}%`;
    return make("tr", { title: `${names[i]} at ${at(operands, row)}` },
      make("th", {}, accuracyLabel(i)), make("td", {}, elementOf(i)),
      make("td", {}, share < 0 ? "" : make("div", { className: "track" }, bar)),
      make("td", { className: "number" }, figure(ulp[row])),
      make("td", { className: "number" }, share < 0 ? "none" : figure(bound[row])),
      make("td", {}, at(operands, row)));
  });
}

function draw() {
  const words = $("#search").value.split(/\s+/).filter(Boolean), suite = $("#suite").value;
  const inSuite = (data.operation.values ?? []).map(operation => !suite || suiteOf(operation) === suite);
  matching = [];
  names.forEach((name, i) => {
    if (inSuite[data.operation.index[i]] && (!chosen.size || chosen.has(data.status[i])) && words.every(word => name.includes(word))) matching.push(i);
  });
  drawFindings();
  drawMap();
  drawAccuracy();
  drawCases();
}

for (const id of ["facts", "device"]) {
  $(`#${id}`).append(...data[id].map(fact => make("div", {}, make("dt", {}, fact.name), make("dd", {}, fact.value))));
}
$("#unknown").hidden = !data.unknown;
$("#unknown pre").textContent = data.unknown?.join("\n");
$("#findings").hidden = $('a[href="#findings"]').hidden = !data.findings;
$("#accuracy").hidden = $('a[href="#accuracy"]').hidden = !accuracyRow.size;
$("#suite").append(...[...new Set((data.operation.values ?? []).map(suiteOf))].map(suite => make("option", {}, suite)));
(data.statuses ?? []).forEach((status, s) => {
  const button = make("button", { className: `badge ${status.tone}`, ariaPressed: "false", title: `Show ${status.name}` }, `${number(status.count)} ${status.name}`);
  button.onclick = () => {
    if (!chosen.delete(s)) chosen.add(s);
    button.ariaPressed = String(chosen.has(s));
    draw();
  };
  $("#statuses").append(button);
});
$("#search").oninput = $("#suite").onchange = draw;
$("#focus").onclick = () => focusOn("", null);
draw();
