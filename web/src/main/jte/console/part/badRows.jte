@import dev.sluice.schemas.row.Reject
@import dev.sluice.web.page.Text
@import java.util.List
@param List<Reject> rows
<div class="scroll">
  <table class="bad-rows">
    <thead><tr><th class="number">Line</th><th>Column</th><th>Why</th></tr></thead>
    <tbody>
      @for(var row : rows)
        <tr>
          <td class="number" data-label="Line">${row.line()}</td>
          <td>${row.column().orElse("")}</td>
          <td class="wrap">${row.message()}<pre>${Text.cut(row.raw(), 500)}</pre></td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>
