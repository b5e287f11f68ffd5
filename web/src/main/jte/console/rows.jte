@import dev.sluice.web.console.RowPages
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@param Visit visit
@param RowPages.Rows page
!{String asOf = visit.parameter("as_of").orElse("");}
@template.console.part.dataset(visit = visit, dataset = page.dataset(), tab = "Rows", content = @`
  <section class="card">
    <form class="controls">
      @template.console.part.filter(visit, page.dataset().table())
      <label>As of <input name="as_of" type="${asOf.contains(":") ? "text" : "date"}" value="${asOf}" title="The table at the end of that day"></label>
      <button>Show</button>
      <span class="aside">${page.size().map(size -> Text.rows(size) + " now").orElse("")}</span>
    </form>
    @if(page.grid().isPresent())
      @template.console.part.grid(visit = visit, grid = page.grid().get(), dataset = page.dataset())
    @else
      @template.console.part.pending(visit)
    @endif
  </section>
`)
