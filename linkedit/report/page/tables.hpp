// The page's script, part 3: the facts and tables about the whole program, one section or one name.
#pragma once

#include <string_view>

namespace sicxe::page {

inline constexpr std::string_view tables = R"js(
const PAGE_SIZE = 25;

const quiet = (...text) => html("span", {class: "quiet"}, text);
const fixed = value => html("span", {class: "hex"}, hex(value));
const at = address => moving(html("span", {class: "hex"}), address);
const linkTo = (subject, text = subject.title) => html("a", {class: "name", href: subject.href}, text);
const linkToName = text => namesByText.has(text) ? linkTo(namesByText.get(text)) : text;
const extent = place => place.length ? [at(place.address), " – ", at(place.address + place.length - 1)] : at(place.address);
const term = (sign, amount, ...label) => html("span", {class: "term"}, `${sign} `, amount, " ", label);

function termsOf(field) {
  if ("stub" in field)
    return term("→", at(field.value), quiet("stub for "), linkToName(map.stubs[field.stub].name));
  return field.terms.map(text => {
    const [sign, opposite] = text[0] === "+" ? "+−" : "−+";
    const name = namesByText.get(text.slice(1));
    if (name)
      return term(sign, name.home ? at(name.address) : fixed(0), linkTo(name));
    return [term(sign, at(field.home.address), linkTo(field.home)),
            field.home.start ? term(opposite, fixed(field.home.start), quiet("start")) : []];
  });
}

// The top bit of a standard SIC address is the index flag.
const maskOf = field => field.half_bytes === 4 ? 0x7FFF : 16 ** field.half_bytes - 1;

function someUsers(name) {
  const shown = name.inward.slice(0, 4).map((link, index) => [index ? ", " : "", linkTo(link.from)]);
  const rest = name.inward.length - shown.length;
  return [shown, rest ? quiet(` and ${rest} more`) : []];
}

// A table is its rows, a function for each column, and the words of a row that the filter looks in.
const fieldTable = (title, rows, showsSection) => ({
  title, rows, words: field => [field.home.title, ...field.terms],
  columns: {
    "Address": field => at(field.address),
    ...showsSection && {"Section": field => linkTo(field.home)},
    "Bits": field => quiet(maskOf(field).toString(2).length),
    "As assembled, and its terms": field => html("span", {class: "hex"}, hex(field.assembled), termsOf(field)),
    "In memory": field => moving(html("span", {class: "hex result"}), field.value, field.count, maskOf(field)),
  },
});

const userTable = (rows, showsName) => ({
  title: "Used by", rows, isNarrow: true, words: link => [link.from.title, link.to.title],
  columns: {"Section": link => linkTo(link.from), ...showsName && {"For": link => linkTo(link.to)}},
});

const symbolColumns = {
  "Name": symbol => [linkTo(symbol), symbol.weak ? quiet(" weak") : []],
  "Address": symbol => at(symbol.address),
};

const programTables = () => [{
  title: "Sections", rows: sections, words: section => [section.title, section.file],
  columns: {
    "Name": section => linkTo(section), "Addresses": extent, "Length": section => fixed(section.length),
    ...map.segments.length && {"Segment": section => section.segment}, "From": section => section.file,
  },
}, {
  title: "Not defined here", rows: names.filter(name => !name.home), words: name => [name.title],
  columns: {"Name": name => linkTo(name), "Why": name => name.detail, "Used by": someUsers},
}, {
  title: "Changed or left out", rows: map.edits, words: edit => [edit.name, edit.detail],
  columns: {"Name": edit => linkToName(edit.name), "Was": edit => edit.kind, "How": edit => edit.detail},
}, {
  title: "Overlay segments", rows: map.segments, words: segment => [segment.name, ...segment.sections],
  columns: {"Name": segment => segment.name, "Parent": segment => segment.parent ?? "", "Addresses": extent},
}, {
  title: "Stubs", rows: map.stubs, words: stub => [stub.name],
  columns: {
    "Name": stub => linkToName(stub.name), "Address": stub => at(stub.address),
    "Leads to": stub => "module" in stub ? `the shared module ${stub.module}` : [at(stub.target), ` in ${stub.segment}`],
  },
}, {
  title: "Symbols", rows: symbols, words: symbol => [symbol.title, symbol.home.title],
  columns: {...symbolColumns, "Section": symbol => linkTo(symbol.home), "Used by": someUsers},
}, {
  title: "Library search", rows: map.search, words: step => [step.name, step.member],
  columns: {
    "Round": step => step.round, "Name": step => linkToName(step.name),
    "Wanted by": step => linkToName(step.wanted_by ?? "ENTRY"), "Member": step => step.member,
  },
}, fieldTable("Fields", map.fields, true)];

const sectionTables = section => [{
  title: "Defines", rows: section.symbols, isNarrow: true, words: symbol => [symbol.title], columns: symbolColumns,
}, {
  title: "Refers to", rows: section.outward.map(link => link.to), isNarrow: true, words: name => [name.title],
  columns: {"Name": name => linkTo(name), "Address": name => name.home ? at(name.address) : quiet(name.state)},
}, userTable(section.inward, true), fieldTable("Fields", section.fields)];

const nameTables = name => [userTable(name.inward), fieldTable("Fields that use it", name.uses, true)];

const sizeOf = place => [fixed(place.length), quiet(` ${counted(place.length, "byte")}`)];

const programFacts = () => ({
  "Addresses": extent({address: map.origin, length: map.length}), "Length": sizeOf(map),
  "Entry point": [at(map.entry), " ", linkTo(sections[map.entry_section_index], map.entry_name),
                  quiet(` ${map.entry_reason}`)],
});

const sectionFacts = section => ({
  "Addresses": extent(section), "Length": sizeOf(section), "From": section.file,
  ..."segment" in section && {"Segment": section.segment},
  ..."taken_for" in section && {"Taken for": linkToName(section.taken_for)},
  ..."fixed_because" in section && {"Fixed because": section.fixed_because},
});

const nameFacts = name => !name.home ? {"Not defined here": name.detail} :
  {"Address": at(name.address), "Section": linkTo(name.home), "From": name.home.file};

// Only one page of rows is in the document, so a large table costs no more to show than a small one.
function drawTable({title, rows, columns, isNarrow}) {
  const body = html("tbody", {});
  const position = html("span", {class: "quiet", role: "status"});
  const pages = Math.ceil(rows.length / PAGE_SIZE);
  let page = 0;
  const buttons = [[-1, "‹", "Previous"], [1, "›", "Next"]].map(([step, sign, word]) => {
    const button = html("button", {"aria-label": `${word} page of ${title}`}, sign);
    button.addEventListener("click", () => turnTo(page + step));
    return button;
  });
  function turnTo(wanted) {
    page = Math.max(0, Math.min(wanted, pages - 1));
    position.textContent = `${page + 1} / ${pages}`;
    buttons[0].setAttribute("aria-disabled", page === 0);
    buttons[1].setAttribute("aria-disabled", page === pages - 1);
    replaceAll(body, rows.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(row =>
      html("tr", {}, Object.values(columns).map(cell => html("td", {}, cell(row))))));
  }
  turnTo(0);
  return html("section", {class: isNarrow ? "card narrow" : "card"},
    html("div", {class: "bar"}, html("h3", {}, title, " ", quiet(rows.length.toLocaleString("en"))),
         pages > 1 ? [position, buttons] : []),
    html("table", {"aria-label": title},
         html("thead", {}, html("tr", {}, Object.keys(columns).map(caption => html("th", {}, caption)))), body));
}

function drawTables(subject, filter) {
  const wanted = filter.trim().toLowerCase();
  const tables = !subject ? programTables() : subject.isSection ? sectionTables(subject) : nameTables(subject);
  if (wanted)
    for (const table of tables)
      table.rows = table.rows.filter(row => table.words(row).join("\n").toLowerCase().includes(wanted));
  const cards = tables.filter(table => table.rows.length).map(drawTable);
  replaceAll(byId("tables"), cards.length ? cards : [quiet(wanted ? "No name matches." : "Nothing refers to it.")]);
}

function drawFacts(subject) {
  const facts = !subject ? programFacts() : subject.isSection ? sectionFacts(subject) : nameFacts(subject);
  replaceAll(byId("subject"), subject ? [quiet(subject.isSection ? "Section " : "Name "), subject.title]
                                      : [map.shared ? "Shared module" : "Whole program"]);
  replaceAll(byId("facts"), Object.entries(facts).map(([caption, value]) =>
    html("div", {}, html("dt", {}, caption), html("dd", {}, value))));
  byId("back").hidden = !subject;
}
)js";

} // namespace sicxe::page
