// The page's script, part 4: the load address box, links, keys and buttons.
#pragma once

#include <string_view>

namespace sicxe::page {

inline constexpr std::string_view controls = R"js(
// The subject is in the URL, so that links are plain links and the browser's Back button works.
function currentSubject() {
  const [, kind, index] = location.hash.match(/^#(section|name)-(\d+)$/) ?? [];
  return (kind === "section" ? sections : names)[index];
}

function showSubject() {
  const subject = currentSubject();
  byId("filter").value = "";
  drawFacts(subject);
  drawTables(subject, "");
  drawChosen(subject);
  scrollToSubject(subject);
  byId("details").scrollTop = 0;
}

function placeOnStrip(id, address, length) {
  Object.assign(byId(id).style, {left: `${100 * address / MEMORY_SIZE}%`, width: `${100 * length / MEMORY_SIZE}%`});
}

// An address at which the module would be wrong leaves the numbers as they were.
function readAddress() {
  const {lowest, highest, reason} = map.load_addresses;
  const text = byId("address").value.trim();
  const address = /^(0x)?[0-9a-f]+$/i.test(text) ? parseInt(text, 16) : NaN;
  const isLegal = address >= lowest && address <= highest;
  const range = lowest === highest ? `only at ${hex(lowest)}` : `from ${hex(lowest)} to ${hex(highest)}`;
  if (isLegal)
    moveTo(address);
  const problem = Number.isNaN(address) ? "Type an address in hexadecimal" : `${hex(address)} is illegal`;
  replaceAll(byId("verdict"), [
    isLegal ? [] : html("strong", {class: "bad"}, `${problem}, so ${hex(loadAddress)} is still shown. `),
    `It loads ${range}, `, quiet(`because ${reason}.`)]);
  byId("address").setAttribute("aria-invalid", !isLegal);
  placeOnStrip("legal", lowest, highest - lowest + map.length);
  placeOnStrip("occupied", loadAddress, map.length);
}

function stepThroughSections(step) {
  const subject = currentSubject();
  const index = (subject?.isSection ? subject : subject?.home)?.index ?? -1;
  location.replace(sections[Math.max(0, Math.min(index + step, sections.length - 1))].href);
}

const zoomBy = factor => zoomTo(zoom * factor, currentSubject());

const pictureKeys = {
  ArrowDown: () => stepThroughSections(1), ArrowUp: () => stepThroughSections(-1),
  Home: () => stepThroughSections(-Infinity), End: () => stepThroughSections(Infinity),
  "+": () => zoomBy(2), "=": () => zoomBy(2), "-": () => zoomBy(1 / 2), "0": () => zoomBy(0),
};
const pageKeys = {"/": () => byId("filter").focus(), Escape: () => location.hash = ""};

function obeyKeys(target, keys) {
  target.addEventListener("keydown", event => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input"))
      return;
    event.preventDefault();
    keys[event.key]();
  });
}

obeyKeys(viewport, pictureKeys);
obeyKeys(document.body, pageKeys);
byId("address").addEventListener("input", readAddress);
byId("filter").addEventListener("input", () => drawTables(currentSubject(), byId("filter").value));
byId("zoom-in").addEventListener("click", () => zoomBy(2));
byId("zoom-out").addEventListener("click", () => zoomBy(1 / 2));
byId("zoom-fit").addEventListener("click", () => zoomBy(0));
viewport.addEventListener("scroll", drawLabels);
addEventListener("resize", () => zoomBy(1));
addEventListener("hashchange", () => {
  // The link that was followed is about to go, and the focus would go with it.
  const wasInPicture = document.activeElement === viewport;
  showSubject();
  (wasInPicture ? viewport : byId("subject")).focus({preventScroll: true});
});

document.title = `${map.name}: load map`;
byId("name").textContent = map.name;
byId("address").value = hex(map.origin);
readAddress();
drawPicture();
showSubject();
)js";

} // namespace sicxe::page
