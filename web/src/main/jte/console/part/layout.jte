@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Asset
@import gg.jte.Content
@import java.util.List
@param Visit visit
@param String title
@param Content content
@param int refreshSeconds = 0
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · ${visit.project()} · Sluice</title>
  <link rel="icon" href="${Asset.ICON.path()}">
  @for(var style : List.of(Asset.THEME_CSS, Asset.LEAFLET_CSS, Asset.MAP_CSS, Asset.CONSOLE_CSS))
    <link rel="stylesheet" href="${style.path()}">
  @endfor
  @for(var code : List.of(Asset.LEAFLET_JS, Asset.MAP_JS, Asset.CONSOLE_JS))
    <script defer src="${code.path()}"></script>
  @endfor
</head>
<body>
  <nav class="side">
    <a class="brand" href="/"><img src="${Asset.ICON.path()}" alt="" width="26" height="26">Sluice <span>${visit.project()}</span></a>
    <div class="places">
      @if(!visit.datasets().isEmpty())
        <a href="/" aria-current="${visit.request().path().equals("/") ? "page" : null}">Overview</a>
        <h2>Datasets</h2>
      @endif
      @for(String name : visit.datasets())
        <a href="/datasets/${name}" aria-current="${visit.isUnder("/datasets/" + name) ? "page" : null}">${name}</a>
      @endfor
      @if(!visit.marts().isEmpty())
        <h2>Marts</h2>
      @endif
      @for(String name : visit.marts())
        <a href="/marts/${name}" aria-current="${visit.isUnder("/marts/" + name) ? "page" : null}">${name}</a>
      @endfor
    </div>
    @if(visit.signedIn())
      <form method="post" action="/sign-out"><button>Sign out@if(!visit.mayWrite()) (read-only)@endif</button></form>
    @endif
  </nav>
  <main data-refresh="${refreshSeconds}">
    ${content}
  </main>
</body>
</html>
