package dev.sluice.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.web.page.Templates;
import dev.sluice.web.table.Filter;
import dev.sluice.web.table.Relation;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One request for a page: what was asked, and what every page shows around its content.
 *
 * @param signedIn whether there is a session to sign out of
 */
public record Visit(
    Context request,
    String project,
    List<String> datasets,
    List<String> marts,
    boolean mayWrite,
    boolean signedIn) {
  /** Returns a query parameter, unless it is empty. */
  public Optional<String> parameter(String name) {
    return Optional.ofNullable(request.queryParam(name)).filter(value -> !value.isEmpty());
  }

  /** Returns the constant that a query parameter names, or else a default. */
  public <E extends Enum<E>> E choice(String name, E otherwise) {
    return Stream.of(otherwise.getDeclaringClass().getEnumConstants())
        .filter(constant -> constant.name().equalsIgnoreCase(request.queryParam(name)))
        .findFirst()
        .orElse(otherwise);
  }

  /** Returns the number of the page, from 0. */
  public int page() {
    String page = parameter("page").orElse("0");
    if (!page.matches("\\d{1,9}")) {
      throw new BadRequestResponse("Cannot show the page '" + page + "': pages are numbered");
    }
    return Integer.parseInt(page);
  }

  /** Returns this page's address with one parameter changed. */
  public String with(String name, Object value) {
    List<String> pairs = new ArrayList<>();
    request
        .queryParamMap()
        .forEach(
            (known, values) -> {
              if (!known.equals(name) && !known.equals(Patience.PARAMETER)) {
                values.forEach(each -> pairs.addAll(List.of(known, each)));
              }
            });
    pairs.addAll(List.of(name, value.toString()));
    return link("", pairs.toArray(String[]::new));
  }

  /** Returns a path with parameters, given as names and values in turn. */
  public static String link(String path, String... pairs) {
    return IntStream.range(0, pairs.length / 2)
        .mapToObj(
            i ->
                URLEncoder.encode(pairs[2 * i], UTF_8)
                    + "="
                    + URLEncoder.encode(pairs[2 * i + 1], UTF_8))
        .collect(joining("&", path + "?", ""));
  }

  public boolean isUnder(String path) {
    return (request.path() + "/").startsWith(path + "/");
  }

  Optional<Filter> filter(Relation table) {
    Filter.Test test = choice("test", Filter.Test.IS);
    return parameter("column")
        .filter(column -> test == Filter.Test.EMPTY || parameter("value").isPresent())
        .map(
            column ->
                new Filter(
                    table.pick(table.fields(), column), test, parameter("value").orElse("")));
  }

  void show(String template, Object page) {
    request
        .contentType("text/html; charset=utf-8")
        .result(
            Templates.render("console/" + template, Map.of("visit", this, "page", page))
                .getBytes(UTF_8));
  }
}
