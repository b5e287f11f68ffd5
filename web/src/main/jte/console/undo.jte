@import dev.sluice.schemas.project.Mode
@import dev.sluice.web.console.Actions
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@param Visit visit
@param Actions.Confirmation page
!{var counts = page.line().counts();}
!{String path = page.dataset().path() + "/deliveries/" + page.line().delivery().id();}
@template.console.part.dataset(visit = visit, dataset = page.dataset(), tab = "Deliveries", content = @`
  <form class="card narrow" method="post" action="${path}/undo">
    <header><h2>Undo ${page.line().delivery().name()}?</h2></header>
    <div class="padded">
      <p>The table and its history will be as if this delivery had never come:</p>
      <ul>
        @if(counts.inserted() > 0)<li>Removed: the <strong>${Text.count(counts.inserted(), "row", "rows")}</strong> that it inserted</li>@endif
        @if(counts.updated() > 0)<li>Back to the earlier values: the <strong>${Text.count(counts.updated(), "row", "rows")}</strong> that it updated</li>@endif
        @if(counts.deleted() > 0)<li>Brought back: the <strong>${Text.count(counts.deleted(), "row", "rows")}</strong> that it deleted</li>@endif
        @if(counts.rejected() > 0)<li>Forgotten: its <strong>${Text.count(counts.rejected(), "rejected row", "rejected rows")}</strong></li>@endif
        @if(counts.inserted() + counts.updated() + counts.deleted() == 0)<li>It changed no row</li>@endif
        @if(!page.marts().isEmpty())<li>Brought up to date: ${String.join(", ", page.marts())}</li>@endif
      </ul>
      @if(page.later() > 0 && page.dataset().entry().definition().mode() != Mode.APPEND)
        <p>Other deliveries or events came after it. What they say about a row stands, so fewer of the current rows may change.</p>
      @endif
      <p>To bring it back, deliver its file again. <a href="${path}">See its rows</a>.</p>
    </div>
    <footer class="buttons"><button class="danger primary">Undo the delivery</button><a class="button" href="${path}">Cancel</a></footer>
  </form>
`)
