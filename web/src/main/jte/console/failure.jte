@import dev.sluice.web.Failure
@import dev.sluice.web.console.Visit
@param Visit visit
@param Failure page
@template.console.part.layout(visit = visit, title = page.title(), refreshSeconds = page.status() == 503 && visit.request().method().name().equals("GET") ? 3 : 0, content = @`
  <section class="card narrow alone">
    <header><h2>${page.title()}</h2></header>
    <p class="padded">${page.detail()}</p>
    <footer class="buttons"><a class="button" href="/">To the overview</a></footer>
  </section>
`)
