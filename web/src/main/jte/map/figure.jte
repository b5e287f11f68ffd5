@import dev.sluice.web.map.Choropleth
@import dev.sluice.web.page.Text
@param Choropleth map
<figure class="map" data-value="${map.value()}">
  <div class="map-canvas"></div>
  <figcaption class="map-legend">
    <strong>${map.value()}</strong>
    <ul>
      @for(var step : map.scale().steps())
        <li><svg viewBox="0 0 18 14" aria-hidden="true"><rect width="18" height="14" fill="${step.colour()}"/></svg>${step.label()}</li>
      @endfor
      @if(map.noData() > 0)
        <li>
          <svg viewBox="0 0 18 14" aria-hidden="true">
            <pattern id="no-data" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
              <rect width="5" height="5"/><line x1="1" x2="1" y2="5"/>
            </pattern>
            <rect width="18" height="14" fill="url(#no-data)"/>
          </svg>No data (${map.noData()})
        </li>
      @endif
    </ul>
    <small>${Text.count(map.shapes(), "shape", "shapes")}@if(map.noShape() > 0); ${Text.count(map.noShape(), "row has", "rows have")} none@endif</small>
  </figcaption>
  <div class="map-shapes" hidden>${map.json()}</div>
</figure>
