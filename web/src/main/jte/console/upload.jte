@import dev.sluice.schemas.project.Mode
@import dev.sluice.web.console.DatasetHead
@import dev.sluice.web.console.Visit
@param Visit visit
@param DatasetHead page
@template.console.part.dataset(visit = visit, dataset = page, tab = "Upload", content = @`
  <form class="card" id="upload" data-dataset="${page.name()}">
    <header><h2>Upload a delivery</h2><p>A dry run comes first, and changes nothing</p></header>
    <div class="controls">
      <label class="wide">File <input type="file" name="file" required></label>
      <label>Period <input name="period" placeholder="such as 2024-Q3, or none"></label>
    </div>
    <div class="checks">
      <label><input type="checkbox" name="replace" value="true"> Replace a known delivery that has other content</label>
      @if(page.entry().definition().mode() == Mode.REPLACE)
        <label><input type="checkbox" name="allow_deletes" value="true"> Let it be empty, or delete many rows</label>
      @elseif(page.entry().definition().mode() == Mode.APPEND)
        <label><input type="checkbox" name="allow_duplicate" value="true"> Append it even if its content came before</label>
      @endif
    </div>
    <footer class="buttons">
      <button id="check">Dry run</button>
      <button id="load" class="primary" disabled>Load</button>
      <progress hidden></progress>
    </footer>
  </form>
  <div id="verdict" aria-live="polite"></div>
`)
