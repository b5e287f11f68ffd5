@import dev.sluice.web.console.Overview
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@param Visit visit
@param Overview page
@template.console.part.layout(visit = visit, title = "Overview", refreshSeconds = 5, content = @`
  <header class="title">
    <div>
      <h1>Overview</h1>
      <p>@if(page.alerts().isEmpty())Nothing needs attention@else${Text.count(page.alerts().size(), "thing needs", "things need")} attention@endif</p>
    </div>
  </header>
  @for(var alert : page.alerts())
    <a class="alert ${alert.grave() ? "grave" : ""}" href="${alert.path().orElse(null)}"><strong>${alert.title()}</strong> ${alert.detail()}</a>
  @endfor
  <dl class="tiles">
    <div><dt>Datasets</dt><dd>${page.datasets().size()}</dd></div>
    <div><dt>Marts up to date</dt><dd>${page.marts().stream().filter(mart -> !mart.stale()).count()} <small>of ${page.marts().size()}</small></dd></div>
    <div><dt>Last minute</dt><dd>${Text.whole(Math.round(page.rowsPerSecond()))} <small>rows/s</small></dd></div>
    <div>
      <dt>Lag in Kafka</dt>
      <dd>${page.lag().map(Text::whole).orElse("–")} <small>records</small></dd>
    </div>
  </dl>
  <section class="card">
    <header><h2>Flow</h2><p class="key"><i class="SOURCE"></i>source <i class="DATASET"></i>dataset <i class="MART"></i>mart</p></header>
    <div class="scroll padded">@template.console.part.flow(page.flow())</div>
  </section>
  <section class="card">
    <header><h2>Datasets</h2></header>
    <div class="scroll">
      <table>
        <thead><tr><th>Name</th><th>State</th><th>Mode</th><th class="number">Size</th><th class="number">Rows/s</th><th class="number">Rejected</th><th>Last rows</th></tr></thead>
        <tbody>
          @for(var line : page.datasets())
            <tr>
              <td><a href="/datasets/${line.entry().name()}">${line.entry().name()}</a></td>
              <td>@template.console.part.badge(line.state())</td>
              <td>${line.entry().definition().mode().label()}</td>
              <td class="number">${line.size().map(Text::rows).orElse("–")}</td>
              <td class="number">${Text.whole(Math.round(line.rowsPerSecond()))}</td>
              <td class="number">${Text.whole(line.rejected())}</td>
              <td>${line.fresh().map(Text::ago).orElse("never")}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  </section>
`)
