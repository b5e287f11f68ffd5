"use strict";

/** Draws the shapes that a map's figure holds. */
function drawMap(figure) {
  const shapes = JSON.parse(figure.querySelector(".map-shapes").textContent);
  // SVG can hatch, but slows down where a canvas does not.
  const many = shapes.length > 5000;
  const map = L.map(figure.querySelector(".map-canvas"), {
    attributionControl: false,
    preferCanvas: many,
    zoomSnap: 0.1,
    maxZoom: 17,
    scrollWheelZoom: document.body.matches(".map-file"), // Within a page, the wheel scrolls that.
  });
  const theme = getComputedStyle(figure);
  const [card, soft, ink] = ["--card", "--soft", "--ink"].map(name => theme.getPropertyValue(name));

  const layers = shapes.flatMap(({label, value, colour, outline}) => {
    const area = colour
        ? {className: "shape", fillColor: colour, fillOpacity: 1, color: card, weight: 0.5}
        : {className: "shape no-data", fillColor: many ? card : "url(#no-data)", fillOpacity: 1, color: soft, weight: 0.7};
    const parts = outline.points.map(point => L.circleMarker(point, {...area, radius: many ? 4 : 7, color: soft}));
    if (outline.rings.length) parts.push(L.polygon(outline.rings, {...area, smoothFactor: 0.3}));
    if (outline.lines.length) {
      parts.push(L.polyline(outline.lines, {className: area.className, color: colour ?? soft, dashArray: colour ? null : "2 6"}));
    }
    return parts.map(part => {
      const resting = {color: part.options.color, weight: part.options.weight};
      return part
          .bindTooltip(() => tooltip(label, `${figure.dataset.value}: ${value ?? "no data"}`), {sticky: true})
          .on("mouseover", () => part.setStyle({color: ink, weight: resting.weight + 1.5}))
          .on("mouseout", () => part.setStyle(resting));
    });
  });
  if (layers.length) {
    const all = L.featureGroup(layers);
    const legend = figure.querySelector(".map-legend");
    const covered = getComputedStyle(legend).position === "absolute" ? legend.offsetWidth : 0;
    map.fitBounds(all.getBounds(), {paddingTopLeft: [24, 24], paddingBottomRight: [24 + covered, 24]});
    all.addTo(map);
  }

  // Leaflet would take a string for markup.
  function tooltip(label, text) {
    const box = document.createElement("div");
    box.append(Object.assign(document.createElement("strong"), {textContent: label}), text);
    return box;
  }
}

document.querySelectorAll("figure.map").forEach(drawMap);
