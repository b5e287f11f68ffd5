@import dev.sluice.web.console.DatasetHead
@import dev.sluice.web.console.Visit
@import gg.jte.Content
@param Visit visit
@param DatasetHead dataset
@param String tab
@param Content content
@param int refreshSeconds = 0
@template.console.part.layout(visit = visit, title = dataset.name(), refreshSeconds = refreshSeconds, content = @`
  <header class="title">
    <div>
      <h1>${dataset.name()}</h1>
      <p>
        Dataset · ${dataset.entry().definition().mode().label()}
        @if(dataset.source().isPresent()) · from ${dataset.source().get()}@endif
        @if(!dataset.key().isEmpty()) · key <code>${String.join(", ", dataset.key())}</code>@endif
      </p>
    </div>
    @if(visit.mayWrite() && dataset.takesDeliveries() && !tab.equals("Upload"))
      <a class="button primary" href="${dataset.path()}/upload">Upload a delivery</a>
    @endif
  </header>
  @if(dataset.entry().parked().isPresent())
    <div class="alert grave"><strong>Parked</strong> ${dataset.entry().parked().get().describe(dataset.name())}</div>
  @endif
  <nav class="tabs">
    <a href="${dataset.path()}" aria-current="${tab.equals("Deliveries") ? "page" : null}">Deliveries</a>
    <a href="${dataset.path()}/rows" aria-current="${tab.equals("Rows") ? "page" : null}">Rows</a>
    <a href="${dataset.path()}/rejects" aria-current="${tab.equals("Rejects") ? "page" : null}">Rejects</a>
  </nav>
  ${content}
`)
