@import dev.sluice.web.map.Choropleth
@import dev.sluice.web.page.Asset
@param Choropleth map
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
  <title>${map.value()} · ${map.table()}</title>
  $unsafe{"<style>" + Asset.THEME_CSS.text() + Asset.LEAFLET_CSS.text() + Asset.MAP_CSS.text() + "</style>"}
</head>
<body class="map-file">
  <h1>${map.table()}</h1>
  @template.map.figure(map)
  $unsafe{"<script>" + Asset.LEAFLET_JS.text() + Asset.MAP_JS.text() + "</script>"}
</body>
</html>
