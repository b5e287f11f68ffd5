@import dev.sluice.web.console.RowPages
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@param Visit visit
@param RowPages.Timeline page
@template.console.part.dataset(visit = visit, dataset = page.dataset(), tab = "Rows", content = @`
  <header class="title">
    <div><h2>History of <code>${String.join(", ", page.key())}</code></h2><p>The latest version first</p></div>
  </header>
  @if(page.versions().isEmpty())
    @template.console.part.pending(visit)
  @elseif(page.versions().get().rows().isEmpty())
    <section class="card"><p class="empty">This key has no versions</p></section>
  @else
    !{var grid = page.versions().get();}
    !{var end = grid.cell(grid.rows().get(0), "_valid_to").text();}
    <ol class="timeline">
      @if(visit.page() == 0 && end.isPresent())
        <li class="gap"><h3>${Text.moment(end.get())} @template.console.part.badge("deleted")</h3></li>
      @endif
      @for(var row : grid.rows())
        !{String from = grid.cell(row, "_valid_from").text().get();}
        !{String delivery = grid.cell(row, "_delivery").text().get();}
        !{var to = grid.cell(row, "_valid_to");}
        !{boolean returned = row.follows() && !to.before().get().equals(from);}
        <li>
          <h3>
            <span title="${from}">${Text.moment(from)}</span>
            @template.console.part.badge(returned ? "returned" : row.follows() ? "changed" : "new")
            @if(to.text().isEmpty()) @template.console.part.badge("current") @endif
            <small>by <a href="${Visit.link(page.dataset().path() + "/behind", "name", delivery, "time", from)}">${delivery}</a></small>
          </h3>
          <dl class="card version">
            @for(var cell : row.cells().subList(0, row.cells().size() - 3))
              <div class="${cell.changed() ? "changed" : null}"><dt>${cell.field().name()}</dt><dd>@template.console.part.value(cell)</dd></div>
            @endfor
          </dl>
        </li>
        @if(returned)
          <li class="gap"><h3>${Text.moment(to.before().get())} @template.console.part.badge("deleted")</h3></li>
        @endif
      @endfor
    </ol>
    @template.console.part.pager(visit, grid.more())
  @endif
`)
