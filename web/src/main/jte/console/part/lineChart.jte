@import dev.sluice.web.chart.LineChart
@import dev.sluice.web.page.Text
@param LineChart chart
<svg class="chart" role="img" aria-label="A chart over time">
  @for(var tick : chart.axis().ticks())
    !{double y = chart.axis().fromTop(tick.doubleValue());}
    <line x1="0" x2="100%" y1="${y}%" y2="${y}%"/>
    <text x="-10" y="${y}%" dy="4" text-anchor="end">${Text.decimal(tick.doubleValue())}</text>
  @endfor
  <svg viewBox="0 0 100 100" preserveAspectRatio="none">
    <polygon points="${chart.area()}"/>
    <polyline points="${chart.line()}"/>
  </svg>
  @for(var point : chart.series().points())
    <circle cx="${chart.x(point)}%" cy="${chart.y(point)}%" r="${chart.series().points().size() > 60 ? 1.5 : 3.5}">
      <title>${Text.moment(point.time())}: ${Text.decimal(point.value().doubleValue())}</title>
    </circle>
  @endfor
  <text x="0" y="100%" dy="22">${Text.moment(chart.first().time())}</text>
  <text x="100%" y="100%" dy="22" text-anchor="end">${Text.moment(chart.last().time())}</text>
</svg>
