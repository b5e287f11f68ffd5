package dev.sluice.web.page;

/** A script or a style sheet. All are in the program, so no page needs a network. */
public enum Asset {
  CONSOLE_CSS("console.css"),
  CONSOLE_JS("console.js"),
  ICON("icon.svg"),
  MAP_CSS("map.css"),
  MAP_JS("map.js"),
  THEME_CSS("theme.css"),
  LEAFLET_CSS("/META-INF/resources/webjars/leaflet/1.9.4/dist/leaflet.css"),
  LEAFLET_JS("/META-INF/resources/webjars/leaflet/1.9.4/dist/leaflet.js");

  private final String resource;

  Asset(String resource) {
    this.resource = resource;
  }

  public String path() {
    return "/assets/" + resource.substring(resource.lastIndexOf('/') + 1);
  }

  public String contentType() {
    return resource.endsWith(".svg")
        ? "image/svg+xml"
        : (resource.endsWith(".js") ? "text/javascript" : "text/css") + "; charset=utf-8";
  }

  public String text() {
    return Resources.text(Asset.class, resource).replaceFirst("//# sourceMappingURL=.*", "");
  }
}
