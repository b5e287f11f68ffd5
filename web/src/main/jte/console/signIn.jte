@import dev.sluice.web.console.Console
@import dev.sluice.web.console.Visit
@param Visit visit
@param Console.SignIn page
@template.console.part.layout(visit = visit, title = "Sign in", content = @`
  <form class="card narrow alone" method="post" action="/sign-in">
    <header><h2>Sign in to ${visit.project()}</h2></header>
    <input type="hidden" name="next" value="${page.next()}">
    <div class="controls"><label class="wide">Token <input type="password" name="token" autocomplete="current-password" required autofocus></label></div>
    <footer class="buttons"><button class="primary">Sign in</button>@if(page.failed())<span class="bad">That is not one of this service's tokens</span>@endif</footer>
  </form>
`)
