@import dev.sluice.web.console.DeliveryPages
@import dev.sluice.web.page.Text
@param DeliveryPages.Loading file
<div class="loading">
  <strong>${file.name()}</strong>
  @template.console.part.badge(file.state())
  <progress max="${file.sizeBytes()}" value="${file.readBytes()}"></progress>
  <span>
    @if(file.readBytes() > 0 && file.readBytes() == file.sizeBytes())
      Read; waiting for Postgres
    @else
      ${Text.decimal(file.readBytes() / 1e6)} of ${Text.decimal(file.sizeBytes() / 1e6)} MB read
    @endif
  </span>
</div>
