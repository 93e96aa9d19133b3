// The page's script, part 1: the JSON map with its names joined up, and numbers that follow the load address.
#pragma once

#include <string_view>

namespace sicxe::page {

inline constexpr std::string_view model = R"js(
const byId = id => document.getElementById(id);
const map = JSON.parse(byId("map").textContent);
const MEMORY_SIZE = 0x100000;
let loadAddress = map.origin;

const sections = map.sections.map((section, index) => ({
  ...section, isSection: true, href: `#section-${index}`, index, title: section.name || "(unnamed)",
  kind: "taken_for" in section ? "library" : "input",
  symbols: [], fields: [], outward: [], inward: [],
}));

// A symbol has a `home`; a name that no section defines has none.
const names = [...map.symbols, ...map.externals].map((name, index) => ({
  ...name, href: `#name-${index}`, title: name.name, home: sections[name.section_index], uses: [], inward: [],
}));
const namesByText = new Map(names.map(name => [name.name, name]));
const symbols = names.filter(name => name.home).sort((left, right) => left.address - right.address);
for (const symbol of symbols)
  symbol.home.symbols.push(symbol);

for (const field of map.fields) {
  field.home = sections[field.section_index];
  field.home.fields.push(field);
  for (const term of field.terms) {
    const uses = namesByText.get(term.slice(1))?.uses;
    if (uses && uses.at(-1) !== field)
      uses.push(field);
  }
}

// One for each name that a section refers to, from the first field that uses it.
const links = sections.flatMap(section => {
  const firstUses = new Map();
  for (const field of section.fields)
    for (const term of field.terms)
      firstUses.set(term.slice(1), firstUses.get(term.slice(1)) ?? field.address);
  return section.references.map(text => {
    const link = {from: section, address: firstUses.get(text) ?? section.address, to: namesByText.get(text)};
    section.outward.push(link);
    link.to.inward.push(link);
    link.to.home?.inward.push(link);
    return link;
  });
});

const hex = value => value.toString(16).toUpperCase().padStart(6, "0");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Strings among the children become text nodes, which is the only way that a name gets into the page.
function filled(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes))
    node.setAttribute(key, value);
  return replaceAll(node, children);
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("picture").namespaceURI, tag), attributes, children);

// Unlike replaceChildren(...list), it takes a list of any length.
function replaceAll(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity))
    node.append(child);
  return node;
}

// A number that is `value` at the origin, and takes in the load address `count` times.
function moving(node, value, count = 1, mask = 0xFFFFFF) {
  Object.assign(node.dataset, {value, count, mask});
  return refresh(node);
}

function refresh(node) {
  const {value, count, mask} = node.dataset;
  node.textContent = hex((Number(value) + count * (loadAddress - map.origin)) & mask);
  return node;
}

function moveTo(address) {
  loadAddress = address;
  document.querySelectorAll("[data-value]").forEach(refresh);
}
)js";

} // namespace sicxe::page
