@import dev.sluice.web.console.DatasetHead
@import dev.sluice.web.console.Visit
@import dev.sluice.web.table.Grid
@import dev.sluice.web.table.Relation
@param Visit visit
@param Grid grid
@param DatasetHead dataset = null
@param boolean marksNew = false
@if(grid.rows().isEmpty())
  <p class="empty">No rows</p>
@else
  <div class="scroll">
    <table class="grid">
      <thead>
        <tr>
          @if(!grid.rows().get(0).key().isEmpty())<th class="lead"></th>@endif
          @for(var field : grid.fields())
            <th class="${field.kind() == Relation.Kind.NUMBER ? "number" : null}" title="${field.type()}">${field.name()}</th>
          @endfor
        </tr>
      </thead>
      <tbody>
        @for(var row : grid.rows())
          <tr>
            @if(!row.key().isEmpty())
              <td>
                <a href="${dataset.timeline(row.key())}">History</a>
                @if(marksNew && !row.follows()) @template.console.part.badge("new") @endif
              </td>
            @endif
            @for(var cell : row.cells())
              <td class="${cell.field().kind() == Relation.Kind.NUMBER ? "number" : ""} ${cell.changed() ? "changed" : ""}">@template.console.part.value(cell)</td>
            @endfor
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
@endif
@template.console.part.pager(visit, grid.more())
