@import dev.sluice.web.console.DeliveryPages
@import dev.sluice.web.console.Visit
@param Visit visit
@param DeliveryPages.Progress page
!{boolean done = page.upload().ending().isPresent();}
@template.console.part.dataset(visit = visit, dataset = page.dataset(), tab = "Deliveries", refreshSeconds = done ? 0 : 1, content = @`
  @if(!done)
    @template.console.part.loading(page.loading())
  @endif
  @if(page.upload().result().isPresent())
    <div class="alert ${page.upload().status().equals("skipped") ? "note" : "grave"}">
      <strong>${page.loading().name()} is ${page.upload().status()}</strong> ${String.join(". ", page.upload().result().get().receipt().notes())}
    </div>
  @endif
`)
