// The look of the page, in light and dark.
#pragma once

#include <string_view>

namespace sicxe::page {

inline constexpr std::string_view style = R"css(
:root {
  --page: #f3f5f9; --card: #fff; --line: #dde2ea; --hover: #f1f5fc;
  --text: #1a2230; --quiet: #5a6679; --accent: #2456d6; --bad: #c01f37;
  --input: #3f74ee; --library: #0f9d84; --stubs: #d18a0b; --outward: #cf4a0c; --inward: #8b3fe0;
  --tint: .2;
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0d1118; --card: #161c27; --line: #2a3344; --hover: #1d2635;
    --text: #e5eaf3; --quiet: #97a3b8; --accent: #86adff; --bad: #ff8794;
    --input: #5f90ff; --library: #2cc5a8; --stubs: #f0b040; --outward: #ff9a5c; --inward: #c59aff;
    --tint: .27;
  }
}

* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
body {
  display: flex; flex-direction: column; height: 100vh; background: var(--page); color: var(--text);
  font: 13px/1.45 system-ui, "Segoe UI", sans-serif;
}
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
#viewport:focus-visible { outline-offset: -2px; }
#subject:focus { outline: none; }
button, input {
  border: 1px solid var(--line); border-radius: 6px; padding: 3px 10px;
  background: var(--card); color: inherit; font: inherit;
}
button { cursor: pointer; }
button:hover { background: var(--hover); }
button[aria-disabled=true] { opacity: .4; cursor: default; }
.caption, th, dt {
  color: var(--quiet); font-size: 10.5px; font-weight: 600; letter-spacing: .05em; text-transform: uppercase;
}
.hex, .name { font-family: var(--mono); }
.quiet { color: var(--quiet); }
.bad { color: var(--bad); }

header {
  display: flex; flex-wrap: wrap; align-items: center; gap: 10px 28px; padding: 12px 20px;
  background: var(--card); border-bottom: 1px solid var(--line);
}
h1 { font-size: 22px; line-height: 38px; overflow-wrap: anywhere; }
.load label { display: block; }
#address { width: 7em; height: 38px; border: 2px solid var(--accent); font: 600 19px var(--mono); }
#address[aria-invalid=true] { border-color: var(--bad); outline-color: var(--bad); color: var(--bad); }
.memory { flex: 1 1 340px; }
.strip { position: relative; height: 12px; margin: 4px 0 2px; border-radius: 3px; background: var(--line); }
.strip div { position: absolute; top: 0; bottom: 0; border-radius: 3px; background: var(--input); }
#legal { opacity: var(--tint); }
#occupied { min-width: 4px; top: -2px; bottom: -2px; }
.ends { display: flex; justify-content: space-between; color: var(--quiet); font: 10px var(--mono); }

main { flex: 1; display: grid; grid-template-columns: minmax(380px, 37%) 1fr; min-height: 0; }
.card { min-width: 0; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.bar { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; min-height: 42px; padding: 7px 14px; }
.bar > :first-child { margin-right: auto; }
h2, h3 { font-size: 13px; }
h3 .quiet { margin-left: 8px; font-weight: 400; }
#subject { font-size: 17px; overflow-wrap: anywhere; }
#subject .quiet { font-weight: 400; }
#back { margin-right: 10px; }
#details { min-width: 0; padding: 14px 20px 14px 14px; overflow-y: auto; }
#facts { display: flex; flex-wrap: wrap; gap: 8px 30px; padding: 0 14px 12px; }
dd { overflow-wrap: anywhere; }

#tables { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 12px; }
#tables .card { flex: 1 1 100%; overflow-x: auto; }
#tables .narrow { flex: 1 1 200px; }
#tables .bar { min-height: 36px; padding-bottom: 2px; }
table { width: 100%; margin-bottom: 6px; border-collapse: collapse; }
th, td { padding: 3px 0 3px 14px; text-align: left; vertical-align: baseline; }
th:last-child, td:last-child { padding-right: 14px; }
td { border-top: 1px solid var(--line); }
tbody tr:hover { background: var(--hover); }
.term { display: inline-block; margin-left: 1ch; white-space: nowrap; }
.result { font-weight: 700; }

#figure { display: flex; flex-direction: column; min-height: 0; margin: 14px 0 14px 20px; }
#viewport { flex: 1; min-height: 0; overflow: auto; scrollbar-gutter: stable; border-block: 1px solid var(--line); }
#picture { display: block; font: 11px var(--mono); }
#picture text { fill: var(--quiet); dominant-baseline: central; pointer-events: none; }
#picture .title { fill: var(--text); font-size: 12px; font-weight: 700; }
#picture .end { text-anchor: end; }
#picture .segment-name { font-style: italic; }
.input { --colour: var(--input); }
.library { --colour: var(--library); }
.stubs { --colour: var(--stubs); }
.outward { --colour: var(--outward); }
.inward { --colour: var(--inward); }
#hatch line { stroke: var(--quiet); stroke-opacity: .22; }
.block { cursor: pointer; }
.block .paper { fill: var(--card); }
.block .storage { fill: url(#hatch); }
.block .loaded { fill: var(--colour); fill-opacity: var(--tint); }
.block:nth-child(even) .loaded { fill-opacity: calc(var(--tint) + .1); }
.block:hover .loaded { fill-opacity: calc(var(--tint) + .22); }
.block .edge { fill: var(--colour); }
.segment { fill: none; stroke: var(--quiet); stroke-dasharray: 3 3; stroke-opacity: .7; }
.tick { stroke: var(--quiet); stroke-opacity: .6; }
.link path { fill: none; stroke: var(--colour); stroke-width: 1.6; }
.link .head { fill: var(--colour); stroke: none; }
#all-links { --colour: var(--quiet); opacity: .3; }
#all-links path { stroke-width: 1; }
#chosen { pointer-events: none; }
.outline { fill: none; stroke: var(--text); stroke-width: 2; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 12px; padding: 8px 14px; list-style: none; font-size: 11px; }
.legend li { color: var(--quiet); }
.legend li::before {
  content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px;
  background: var(--colour); vertical-align: -1px;
}
.legend .reserved::before { background: repeating-linear-gradient(135deg, var(--quiet) 0 1px, transparent 1px 3px); }
.legend .outward::before, .legend .inward::before { height: 2px; vertical-align: 3px; }

@media (max-width: 860px), print {
  body { height: auto; }
  main { display: block; }
  #figure { height: 70vh; margin: 14px 14px 0; }
  #details { padding: 14px; }
}
)css";

} // namespace sicxe::page
