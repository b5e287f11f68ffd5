@import dev.sluice.web.chart.Flow
@import dev.sluice.web.page.Text
@param Flow flow
<svg class="flow" viewBox="-2 -2 ${flow.width() + 4} ${flow.height() + 4}" width="${flow.width() + 4}" role="group" aria-label="From sources through datasets to marts">
  @for(String arrow : flow.arrows())
    <path d="${arrow}"/>
  @endfor
  @for(var box : flow.boxes())
    !{var node = box.node();}
    <a class="${node.kind().name()} ${node.troubled() ? "troubled" : ""}"
       href="${node.kind() == Flow.Kind.SOURCE ? null : (node.kind() == Flow.Kind.MART ? "/marts/" : "/datasets/") + node.id()}">
      <g transform="translate(${box.x()} ${box.y()})">
        <title>${node.title()}</title>
        <rect width="${Flow.BOX_WIDTH}" height="${Flow.BOX_HEIGHT}" rx="8"/>
        <circle cx="16" cy="19" r="4"/>
        <text class="name" x="28" y="23">${Text.cutPath(node.title(), 24)}</text>
        <text x="28" y="41">${Text.cut(node.detail(), 31)}</text>
      </g>
    </a>
  @endfor
</svg>
