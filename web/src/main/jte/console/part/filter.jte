@import dev.sluice.web.console.Visit
@import dev.sluice.web.table.Filter
@import dev.sluice.web.table.Relation
@param Visit visit
@param Relation table
<label>Column
  <select name="column">
    @for(var field : table.fields())
      <option value="${field.name()}" selected="${field.name().equals(visit.parameter("column").orElse(""))}">${field.name()}</option>
    @endfor
  </select>
</label>
<label>Test
  <select name="test">
    @for(var test : Filter.Test.values())
      <option value="${test.name()}" selected="${test == visit.choice("test", Filter.Test.IS)}">${test.label()}</option>
    @endfor
  </select>
</label>
<label>Value <input name="value" value="${visit.parameter("value").orElse("")}"></label>
