
"use strict";
// Text from the projects reaches the page only through `append`, which never parses it.
const ROWS_AT_ONCE = 100;
const WORST = ["runs-as-root", "wipes-disk", "changes-infrastructure", "runs-code"];
const byId = (id) => document.getElementById(id);
const audit = JSON.parse(byId("data").textContent);
const broken = (project) => project.policies.filter(([, status]) => status === "broken");
const view = { column: null, ascending: false, limit: ROWS_AT_ONCE };

const columns = Object.keys(audit.effects).map((effect) => ({
  name: effect,
  effect,
  tone: WORST.includes(effect) ? "hot" : "warm",
  count: (project) => project.can[effect]?.length ?? 0,
}));
columns.push({ name: "cannot judge", tone: "calm", count: (project) => project.unknown.length });
if (audit.projects.some((project) => project.policies.length)) {
  columns.push({ name: "broken policy", tone: "hot", count: (project) => broken(project).length });
}
const byPath = { name: "Project", count: () => 1 };

function element(tag, children = [], properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of [children].flat()) node.append(child);
  return node;
}

function table(head, rows) {
  const row = (tag, cells) => element("tr", cells.map((cell) => element(tag, cell)));
  return element("table", [row("th", head), ...rows.map((cells) => row("td", cells))]);
}

// What stands between backticks is code.
function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", part) : part));
}

function searchText(project) {
  project.text ??= [project.path, Object.values(project.can), project.unknown].flat(3).join("\n").toLowerCase();
  return project.text;
}

function chosenProjects() {
  const text = byId("search").value.trim().toLowerCase();
  const needed = columns[byId("column").value];
  const chosen = audit.projects.filter(
    (project) => (!needed || needed.count(project)) && (!text || searchText(project).includes(text)),
  );
  const { column, ascending } = view;
  const order = column === byPath
    ? (one, other) => one.path.localeCompare(other.path)
    : (one, other) => column.count(one) - column.count(other);
  return column ? chosen.sort((one, other) => (ascending ? 1 : -1) * order(one, other)) : chosen;
}

function cell(project, column) {
  const mark = column.count(project) || (project.undecided.includes(column.effect) ? "?" : "");
  if (!mark) return element("td");
  const title = `${project.path}: ${column.name}`;
  const onclick = () => showDetails(project, column.effect);
  return element("td", element("button", `${mark}`, { className: column.tone, title, onclick }));
}

function showRows() {
  const chosen = chosenProjects();
  const rows = chosen.slice(0, view.limit).map((project) => {
    const name = element("button", project.path, { onclick: () => showDetails(project) });
    return element("tr", [element("th", name, { scope: "row" }), ...columns.map((column) => cell(project, column))]);
  });
  byId("matrix").tBodies[0].replaceChildren(...rows);
  const total = `${chosen.length.toLocaleString("en")} of ${audit.projects.length.toLocaleString("en")} projects`;
  byId("shown").textContent = rows.length < chosen.length ? `${total}; the first ${rows.length} are shown` : total;
  byId("more").hidden = rows.length === chosen.length;
}

function showDetails(project, onlyEffect) {
  const parts = [];
  for (const [effect, abilities] of Object.entries(project.can)) {
    if (onlyEffect && effect !== onlyEffect) continue;
    const rows = abilities.map(([call, cause, where, context]) => [
      element("code", call), element("code", cause), element("code", where), context,
    ]);
    parts.push(element("h3", effect), table(["Witness", "Through", "Where", "Context"], rows));
  }
  if (project.policies.length) {
    const rows = project.policies.map(([id, status, messages]) => [
      id, status, messages.map((message) => element("p", prose(message))),
    ]);
    parts.push(element("h3", "Policy"), table(["Entry", "Result", "Why"], rows));
  }
  for (const [label, text] of project.facts) parts.push(element("h3", label), element("p", prose(text)));
  byId("title").textContent = project.path;
  byId("content").replaceChildren(...parts);
  byId("details").showModal();
}

function heading(column) {
  const total = audit.projects.filter(column.count).length.toLocaleString("en");
  const node = element("th", element("button", [column.name, element("small", total)]), { scope: "col" });
  node.onclick = () => {
    view.ascending = view.column === column ? !view.ascending : column === byPath;
    view.column = column;
    for (const other of node.parentNode.children) other.ariaSort = null;
    node.ariaSort = view.ascending ? "ascending" : "descending";
    showFirstRows();
  };
  return node;
}

function showFirstRows() {
  view.limit = ROWS_AT_ONCE;
  showRows();
}

function fillSection(id, count, content) {
  byId(id).append(content);
  byId(id).hidden = !count;
}

byId("closing").append(...audit.closing.map((text) => element("p", prose(text))));
byId("matrix").tHead.rows[0].append(...[byPath, ...columns].map(heading));
byId("column").append(...columns.map((column, index) => new Option(`Only: ${column.name}`, index)));
byId("search").oninput = byId("column").onchange = showFirstRows;
byId("more").onclick = () => {
  view.limit += 4 * ROWS_AT_ONCE;
  showRows();
};
fillSection("recurring", audit.recurring.length, table(
  ["Rule", "Worst effect", "Projects"],
  audit.recurring.map(([rule, effect, times]) => [element("code", rule), effect, `${times}`]),
));
fillSection("exceptions", audit.exceptions.length, element("ul", audit.exceptions.map((text) => element("li", prose(text)))));
showRows();
