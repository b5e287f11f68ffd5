@import dev.sluice.web.chart.ColumnChart
@import dev.sluice.web.page.Text
@param ColumnChart chart
<article class="column">
  <h3>${chart.column()}</h3>
  <table>
    <tr><th>Values</th>@for(var side : chart.sides())<td>${Text.whole(side.count())}</td>@endfor</tr>
    <tr><th>Missing</th>@for(var side : chart.sides())<td>${Text.whole(side.missing())}</td>@endfor</tr>
    <tr><th>Distinct</th>@for(var side : chart.sides())<td>${side.distinctEstimated() ? "~" : ""}${Text.whole(side.distinct())}</td>@endfor</tr>
    <tr><th>Least</th>@for(var side : chart.sides())<td title="${side.min().orElse("")}">${side.min().orElse("–")}</td>@endfor</tr>
    <tr><th>Greatest</th>@for(var side : chart.sides())<td title="${side.max().orElse("")}">${side.max().orElse("–")}</td>@endfor</tr>
    @if(!chart.spreads().isEmpty())
      <tr><th>Mean</th>@for(var side : chart.sides())<td>${Text.decimal(side.mean().get())}</td>@endfor</tr>
      <tr><th>Median</th>@for(var side : chart.sides())<td>${side.medianEstimated() ? "~" : ""}${Text.decimal(side.median().get())}</td>@endfor</tr>
    @endif
  </table>
  @if(!chart.bars().isEmpty())
    <div class="bars">
      @for(var bar : chart.bars())
        <span title="${bar.value()}">${bar.value()}</span>
        <svg height="${9 * bar.counts().size()}">
          @for(int side = 0; side < bar.counts().size(); side++)
            <rect class="side-${side}" y="${9 * side}" width="${bar.lengths().get(side)}%" height="7" rx="2"><title>${Text.whole(bar.counts().get(side))}</title></rect>
          @endfor
        </svg>
        <span class="number">${Text.whole(bar.counts().get(0))}</span>
      @endfor
    </div>
  @else
    @for(int side = 0; side < chart.spreads().size(); side++)
      !{var spread = chart.spreads().get(side);}
      <svg class="spread side-${side}" height="16">
        <title>From the least to the greatest value, with the median, and one standard deviation around the mean</title>
        <line x1="${spread.min()}%" x2="${spread.max()}%" y1="8" y2="8"/>
        <rect x="${spread.low()}%" width="${spread.high() - spread.low()}%" y="2" height="12" rx="2"/>
        <line class="median" x1="${spread.median()}%" x2="${spread.median()}%" y1="2" y2="14"/>
      </svg>
    @endfor
  @endif
</article>
