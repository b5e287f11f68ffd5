@import dev.sluice.web.console.Visit
@param Visit visit
@param boolean more
@if(more || visit.page() > 0)
  <nav class="pager">
    <span>Page ${visit.page() + 1}</span>
    @if(visit.page() > 0)<a class="button" href="${visit.with("page", visit.page() - 1)}">Previous</a>@endif
    @if(more)<a class="button" href="${visit.with("page", visit.page() + 1)}">Next</a>@endif
  </nav>
@endif
