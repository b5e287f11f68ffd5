@import dev.sluice.web.console.RejectPages
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@import dev.sluice.web.table.Grid
@param Visit visit
@param RejectPages.Listing page
!{String path = page.dataset().path();}
@template.console.part.dataset(visit = visit, dataset = page.dataset(), tab = "Rejects", content = @`
  @if(page.found().isEmpty())
    <section class="card">@template.console.part.pending(visit)</section>
  @elseif(page.found().get().chosen().isEmpty())
    <section class="card"><p class="empty">No rejected rows</p></section>
  @else
    !{var found = page.found().get();}
    !{var chosen = found.chosen().get();}
    <section class="card">
      <header>
        <h2>Causes</h2>
        <form class="buttons" method="post" action="${path}/replay">
          <a class="button" href="${path}/rejects.csv">Download CSV</a>
          @if(visit.mayWrite())<button title="Runs the rejected rows of loaded deliveries again, under the settings that this service started with">Replay</button>@endif
        </form>
      </header>
      <div class="scroll">
        <table class="bad-rows">
          <thead><tr><th>Cause</th><th>Column</th><th class="number">Rows</th><th>For example</th></tr></thead>
          <tbody>
            @for(var cause : found.causes())
              <tr class="${cause == chosen ? "chosen" : null}">
                <td><a href="${Visit.link(path + "/rejects", "code", cause.code(), "column", cause.column())}">${cause.code()}</a></td>
                <td>${cause.column()}</td>
                <td class="number" data-label="Rows">${Text.whole(cause.rows())}</td>
                <td class="wrap">${cause.example()}</td>
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
    </section>
    <section class="card">
      <header><h2>Rows with the cause <code>${chosen.code()}</code>@if(!chosen.column().isEmpty()) in <code>${chosen.column()}</code>@endif</h2></header>
      <div class="scroll">
        <table class="bad-rows">
          <thead><tr><th>Delivery</th><th class="number">Line</th><th>Why</th></tr></thead>
          <tbody>
            @for(var line : found.lines().stream().limit(Grid.PAGE_ROWS).toList())
              <tr>
                <td><a href="${path}/deliveries/${line.deliveryId()}">${line.delivery()}</a></td>
                <td class="number" data-label="Line">${line.line()}</td>
                <td class="wrap">${line.message()}<pre>${line.raw()}</pre></td>
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
      @template.console.part.pager(visit, found.lines().size() > Grid.PAGE_ROWS)
    </section>
  @endif
`)
