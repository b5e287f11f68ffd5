@import dev.sluice.web.console.Visit
@param Visit visit
@if(visit.parameter("patient").isPresent())
  <p class="empty">The search took too long, and was stopped. An index on the column would help.</p>
@else
  <p class="empty searching"><a data-pending href="${visit.with("patient", true)}">Reading a large table…</a></p>
@endif
