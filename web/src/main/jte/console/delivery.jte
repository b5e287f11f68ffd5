@import dev.sluice.schemas.project.Mode
@import dev.sluice.web.chart.ColumnChart
@import dev.sluice.web.console.DeliveryPages
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@param Visit visit
@param DeliveryPages.Detail page
!{var delivery = page.line().delivery();}
!{String path = page.dataset().path() + "/deliveries/" + delivery.id();}
@template.console.part.dataset(visit = visit, dataset = page.dataset(), tab = "Deliveries", content = @`
  <header class="title">
    <div>
      <h2>${delivery.name()} @template.console.part.badge(delivery.status().label())</h2>
      <p>
        @if(!page.line().isStream() && !page.line().isRefused())Holds from <time>${Text.moment(page.line().validFrom())}</time> · @endif
        ${page.line().isRefused() ? "refused" : "committed"} <time>${Text.moment(page.line().committed())}</time>@if(!page.origin().isEmpty()) · ${page.origin()}@endif
      </p>
    </div>
    @if(delivery.loaded() && !page.line().isStream())
      <div class="buttons">
        @if(!page.line().validFrom().endsWith("infinity") && page.dataset().settings().flatMap(dataset -> dataset.time()).isEmpty())
          <a class="button" href="${Visit.link(page.dataset().path() + "/rows", "as_of", page.line().validFrom())}">The table then</a>
        @endif
        @if(visit.mayWrite())<a class="button danger" href="${path}/undo">Undo…</a>@endif
      </div>
    @endif
  </header>
  @if(page.line().entry().message().isPresent())
    !{boolean refused = page.line().isRefused();}
    <div class="alert ${refused ? "grave" : "note"}">@if(refused)<strong>Nothing was loaded</strong> @endif${page.line().entry().message().get()}</div>
  @endif
  @template.console.part.counts(page.line().counts())
  @if(!page.badRows().isEmpty())
    <section class="card">
      <header><h2>Bad rows</h2><a href="${page.dataset().path()}/rejects">All rejects</a></header>
      @template.console.part.badRows(page.badRows())
    </section>
  @endif
  @if(page.at().isPresent() || (delivery.loaded() && !page.line().isStream()))
    <section class="card">
      <header>
        <div>
          <h2>What it changed${page.at().map(time -> " at " + time).orElse("")}</h2>
          @if(!page.siblings().isEmpty())
            <p>The same instant in @for(String other : page.siblings())<a href="${Visit.link("/datasets/" + other + "/deliveries/" + delivery.id(), "at", page.at().get())}">${other}</a> @endfor</p>
          @endif
        </div>
        @if(page.dataset().entry().definition().mode() != Mode.APPEND)
          !{String show = page.at().map(time -> Visit.link(path, "at", time) + "&").orElse(path + "?") + "show=";}
          <nav class="switch">
            <a href="${show}opened" aria-current="${page.deleted() ? null : "page"}">Inserted and updated</a>
            <a href="${show}deleted" aria-current="${page.deleted() ? "page" : null}">Deleted</a>
          </nav>
        @endif
      </header>
      @if(page.changes().isPresent())
        @template.console.part.grid(visit, page.changes().get(), page.dataset(), !page.deleted())
      @else
        @template.console.part.pending(visit)
      @endif
    </section>
  @endif
  @if(!page.profiles().isEmpty())
    <section class="card">
      <header>
        <h2>Columns</h2>
        <p class="key">@for(int side = 0; side < page.profiles().size(); side++)<i class="side-${side}"></i>${page.profiles().get(side).name()} @endfor</p>
      </header>
      <div class="columns">
        @for(var chart : ColumnChart.of(page.profiles()))
          @template.console.part.columnChart(chart)
        @endfor
      </div>
    </section>
  @endif
`)
