@import dev.sluice.schemas.batch.Counts
@import dev.sluice.web.page.Text
@param Counts counts
<dl class="tiles counts">
  <div><dt>Read</dt><dd>${Text.whole(counts.read())}</dd></div>
  <div><dt>Inserted</dt><dd>${Text.whole(counts.inserted())}</dd></div>
  <div><dt>Updated</dt><dd>${Text.whole(counts.updated())}</dd></div>
  <div><dt>Deleted</dt><dd>${Text.whole(counts.deleted())}</dd></div>
  <div><dt>Unchanged</dt><dd>${Text.whole(counts.unchanged())}</dd></div>
  @if(counts.filtered() > 0)<div><dt>Filtered</dt><dd>${Text.whole(counts.filtered())}</dd></div>@endif
  <div class="${counts.rejected() > 0 ? "bad" : null}"><dt>Rejected</dt><dd>${Text.whole(counts.rejected())}</dd></div>
</dl>
