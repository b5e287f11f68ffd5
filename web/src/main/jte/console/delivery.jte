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
        @if(!page.line().isStream())Holds from ${Text.moment(page.line().validFrom())} · @endif
        committed ${Text.moment(page.line().committed())} · ${page.line().origin()}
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
    !{boolean refused = delivery.status().label().equals("refused");}
    <div class="alert ${refused ? "grave" : "note"}">@if(refused)<strong>Nothing was loaded</strong> @endif${page.line().entry().message().get()}</div>
  @endif
  @template.console.part.counts(page.line().counts())
  @if(!page.badRows().isEmpty())
    <section class="card">
      <header><h2>Bad rows</h2><a href="${page.dataset().path()}/rejects">All rejects</a></header>
      @template.console.part.badRows(page.badRows())
    </section>
  @endif
  @if(delivery.loaded() && !page.line().isStream())
    <section class="card">
      <header>
        <h2>What it changed</h2>
        @if(page.dataset().entry().definition().mode() != Mode.APPEND)
          <nav class="switch">
            <a href="${path}" aria-current="${page.deleted() ? null : "page"}">Inserted and updated</a>
            <a href="${path}?show=deleted" aria-current="${page.deleted() ? "page" : null}">Deleted</a>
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
