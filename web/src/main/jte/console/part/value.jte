@import dev.sluice.web.page.Text
@import dev.sluice.web.table.Grid
@param Grid.Cell cell
@if(cell.changed())<del>${cell.before().orElse("null")}</del> @endif
@if(cell.text().isEmpty())
  <span class="null">null</span>
@elseif(cell.field().name().equals("_valid_from"))
  <span title="${cell.text().get()}">${Text.moment(cell.text().get())}</span>
@else
  <span>${cell.text().get()}</span>
@endif
