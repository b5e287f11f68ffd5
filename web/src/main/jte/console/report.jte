@import dev.sluice.web.console.Actions
@import dev.sluice.web.console.Visit
@param Visit visit
@param Actions.Report page
@template.console.part.dataset(visit = visit, dataset = page.dataset(), tab = "Deliveries", content = @`
  <header class="title"><h2>${page.title()}</h2><a class="button" href="${page.dataset().path()}">To the deliveries</a></header>
  @if(page.outcomes().isEmpty())
    <div class="alert note">No loaded delivery has rejected rows. A refused one has to be sent again.</div>
  @endif
  @for(var outcome : page.outcomes())
    !{var receipt = outcome.receipt();}
    <div class="alert ${outcome.failed() ? "grave" : "done"}">
      <strong>${outcome.delivery()} is ${receipt.outcome().label().replace("done", page.doneWord())}</strong> ${String.join(". ", receipt.notes())}
    </div>
    @if(receipt.counts().read() > 0)
      @template.console.part.counts(receipt.counts())
    @endif
  @endfor
`)
