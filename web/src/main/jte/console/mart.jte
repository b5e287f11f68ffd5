@import dev.sluice.web.console.MartPage
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@import dev.sluice.web.table.Relation
@import dev.sluice.web.table.Series
@param Visit visit
@param MartPage page
!{var state = page.state();}
@template.console.part.layout(visit = visit, title = state.name(), content = @`
  <header class="title">
    <div>
      <h1>${state.name()}</h1>
      <p>
        Mart
        @for(String input : page.outline().inputs())
          · <a href="${(visit.marts().contains(input) ? "/marts/" : "/datasets/") + input}">${input}</a>
        @endfor
      </p>
    </div>
  </header>
  @if(state.stale())
    <div class="alert grave"><strong>Stale${state.since().map(since -> " since " + Text.ago(since)).orElse("")}</strong> ${state.cause().orElse("")}</div>
  @endif
  <dl class="tiles">
    <div><dt>Way</dt><dd>${state.way()}</dd></div>
    <div><dt>Refreshed</dt><dd>${state.refreshedAt().map(Text::ago).orElse("never")}</dd></div>
    <div><dt>Size</dt><dd>${page.contents().map(contents -> Text.rows(contents.size())).orElse("–")}</dd></div>
  </dl>
  @if(page.contents().isPresent())
    !{var contents = page.contents().get();}
    !{var table = page.table().get();}
    @if(contents.chart().isPresent() || contents.map().isPresent())
      <section class="card">
        <form class="controls" data-instant>
          <label>Show
            <select name="show">
              @for(var field : table.fields(Relation.Kind.NUMBER))
                <option value="${field.name()}" selected="${field.equals(contents.value().get())}">${field.name()}</option>
              @endfor
            </select>
          </label>
          @if(contents.chart().filter(chart -> chart.series().combined()).isPresent())
            <label>As the
              <select name="as">
                @for(var aggregate : Series.Aggregate.values())
                  <option selected="${aggregate == visit.choice("as", Series.Aggregate.SUM)}">${aggregate.label()}</option>
                @endfor
              </select>
            </label>
          @endif
          @if(contents.map().isPresent())
            <label class="check"><input type="checkbox" name="reverse" checked="${visit.parameter("reverse").isPresent()}"> Reverse the colours</label>
          @endif
          <noscript><button>Show</button></noscript>
          @if(contents.chart().isPresent())
            <span class="aside">by ${contents.chart().get().series().grain().map(grain -> grain + " of ").orElse("")}${contents.time().get().name()}</span>
          @endif
        </form>
        @if(contents.chart().isPresent())<div class="plot">@template.console.part.lineChart(contents.chart().get())</div>@endif
        @if(contents.map().isPresent())@template.map.figure(contents.map().get())@endif
      </section>
    @endif
    @if(contents.noMap().isPresent())<div class="alert note">${contents.noMap().get()}</div>@endif
    <section class="card">
      <form class="controls">@template.console.part.filter(visit, table)<button>Show</button></form>
      @template.console.part.grid(visit = visit, grid = contents.grid())
    </section>
  @elseif(page.table().isPresent())
    <section class="card">@template.console.part.pending(visit)</section>
  @endif
  <section class="card">
    <header><h2>Query</h2><p><code>marts/${state.name()}.sql</code></p></header>
    <pre class="query">${page.outline().query()}</pre>
  </section>
`)
