package dev.sluice.web.page;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.Map;

/** Renders the templates of {@code src/main/jte}, which escape all that they are given. */
public final class Templates {
  private static final TemplateEngine ENGINE = TemplateEngine.createPrecompiled(ContentType.Html);

  private Templates() {}

  public static String render(String name, Map<String, Object> parameters) {
    StringOutput html = new StringOutput();
    ENGINE.render(name + ".jte", parameters, html);
    return html.toString();
  }
}
