@import dev.sluice.web.console.Verdict
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@param Visit visit
@param Verdict page
!{var result = page.result();}
@if(page.refusal().isPresent())
  <div class="alert grave"><strong>It would be refused</strong> ${page.refusal().get()}</div>
@else
  <div class="alert done" data-loadable><strong>The file fits</strong> Nothing has been loaded yet</div>
  @if(page.known().isPresent())<div class="alert">${page.known().get()}</div>@endif
@endif
@if(!result.notes().isEmpty())
  <div class="alert note">${String.join(" ", result.notes())}</div>
@endif
@if(result.read() > 0)
  <dl class="tiles counts">
    <div><dt>Read</dt><dd>${Text.whole(result.read())}</dd></div>
    <div><dt>Good</dt><dd>${Text.whole(result.good())}</dd></div>
    @if(result.filtered() > 0)<div><dt>Filtered</dt><dd>${Text.whole(result.filtered())}</dd></div>@endif
    @if(result.warnings() > 0)<div><dt>Warnings</dt><dd>${Text.whole(result.warnings())}</dd></div>@endif
    <div class="${result.rejected() > 0 ? "bad" : null}"><dt>Bad</dt><dd>${Text.whole(result.rejected())}</dd></div>
  </dl>
@endif
@if(!result.problems().isEmpty())
  !{var shown = result.problems().stream().limit(50).toList();}
  <section class="card">
    <header>
      <h2>${result.warnings() > 0 ? "Bad rows and warnings" : "Bad rows"}</h2>
      @if(result.rejected() + result.warnings() > shown.size())<p>The first ${shown.size()}</p>@endif
    </header>
    @template.console.part.badRows(shown)
  </section>
@endif
@if(!result.rows().isEmpty())
  <section class="card">
    <header><h2>The first good rows</h2><p>As they would be stored</p></header>
    <div class="scroll">
      <table>
        <thead><tr>@for(String column : page.columns())<th>${column}</th>@endfor</tr></thead>
        <tbody>
          @for(var row : result.rows())
            <tr>@for(String cell : row)<td>${Text.cut(cell, 300)}</td>@endfor</tr>
          @endfor
        </tbody>
      </table>
    </div>
  </section>
@endif
