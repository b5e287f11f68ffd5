@import dev.sluice.web.console.DeliveryPages
@import dev.sluice.web.console.Visit
@import dev.sluice.web.page.Text
@import dev.sluice.web.table.Grid
@import java.util.List
@param Visit visit
@param DeliveryPages.Listing page
@template.console.part.dataset(visit = visit, dataset = page.dataset(), tab = "Deliveries", refreshSeconds = page.loading().isEmpty() ? 5 : 1, content = @`
  @for(var file : page.loading())
    @template.console.part.loading(file)
  @endfor
  <section class="card">
    @if(page.lines().isEmpty())
      <p class="empty">No deliveries yet</p>
    @else
      <div class="scroll">
        <table>
          <thead>
            <tr>
              <th>Delivery</th><th>Status</th><th>Holds from</th>
              @for(String count : List.of("Read", "Inserted", "Updated", "Deleted", "Unchanged", "Filtered", "Rejected"))<th class="number">${count}</th>@endfor
              <th>Committed</th>
            </tr>
          </thead>
          <tbody>
            @for(var line : page.lines().stream().limit(Grid.PAGE_ROWS).toList())
              !{var counts = line.counts();}
              <tr>
                <td><a href="${page.dataset().path()}/deliveries/${line.delivery().id()}">${line.delivery().name()}</a></td>
                <td>@template.console.part.badge(line.delivery().status().label())</td>
                <td>${line.isStream() || line.isRefused() ? "" : Text.moment(line.validFrom())}</td>
                @for(long count : List.of(counts.read(), counts.inserted(), counts.updated(), counts.deleted(), counts.unchanged(), counts.filtered(), counts.rejected()))
                  <td class="number ${count == 0 ? "zero" : ""}">${Text.whole(count)}</td>
                @endfor
                <td title="${line.committed()}">${Text.ago(line.committedAt())}</td>
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
    @endif
    @template.console.part.pager(visit, page.lines().size() > Grid.PAGE_ROWS)
  </section>
`)
