// The page, as a pattern for `formatted`: {0} is the nonce, {1} the style, {2} the JSON map and {3} the
// script.
#pragma once

#include <string_view>

namespace sicxe::page {

inline constexpr std::string_view markup = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{0}';
  style-src 'nonce-{0}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Load map</title>
<style nonce="{0}">{1}</style>
</head>
<body>
<header>
  <div class="title">
    <p class="caption">SIC/XE load map</p>
    <h1 id="name"></h1>
  </div>
  <div class="load">
    <label class="caption" for="address">Load address</label>
    <input id="address" autocomplete="off" spellcheck="false" aria-describedby="verdict">
  </div>
  <div class="memory">
    <p id="verdict" role="status"></p>
    <div class="strip" aria-hidden="true"><div id="legal"></div><div id="occupied"></div></div>
    <p class="ends" aria-hidden="true"><span>000000</span><span>1 MiB of memory</span><span>0FFFFF</span></p>
  </div>
</header>
<noscript><p>This page needs JavaScript. A map whose name ends in .txt has the same facts.</p></noscript>
<main>
  <section class="card" id="figure" aria-label="Memory">
    <div class="bar">
      <h2>Memory, to scale</h2>
      <button id="zoom-out" aria-label="Zoom out">&minus;</button>
      <button id="zoom-in" aria-label="Zoom in">+</button>
      <button id="zoom-fit">Fit</button>
    </div>
    <div id="viewport" tabindex="0" role="application"
         aria-label="Picture of memory. The arrow keys choose a section; plus and minus zoom.">
      <svg id="picture" aria-hidden="true">
        <defs>
          <pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
            <line x1="1" y1="0" x2="1" y2="6"/>
          </pattern>
        </defs>
        <g id="blocks"></g><g id="all-links"></g><g id="labels"></g><g id="chosen"></g>
      </svg>
    </div>
    <ul class="legend">
      <li class="input">input</li><li class="library">library</li><li class="stubs">stubs</li>
      <li class="reserved">reserved</li><li class="outward">refers to</li><li class="inward">used by</li>
    </ul>
  </section>
  <section id="details" aria-labelledby="subject">
    <div class="card">
      <div class="bar">
        <h2 id="subject" tabindex="-1" aria-live="polite"></h2>
        <a id="back" href="#">Whole program</a>
        <input id="filter" type="search" placeholder="Filter by name  ( / )" aria-label="Filter by name"
               autocomplete="off" spellcheck="false">
      </div>
      <dl id="facts"></dl>
    </div>
    <div id="tables"></div>
  </section>
</main>
<script type="application/json" id="map">{2}</script>
<script nonce="{0}">
"use strict";
{3}</script>
</body>
</html>
)html";

} // namespace sicxe::page
