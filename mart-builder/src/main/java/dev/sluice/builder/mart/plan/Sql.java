package dev.sluice.builder.mart.plan;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A piece of a query as Postgres prints it: key words in capitals, and every operation in
 * parentheses. A qualified name is one token, and so is all that a pair of parentheses holds. That
 * is enough to find a query's shape, while its expressions pass through untouched.
 */
record Sql(List<String> tokens) {
  static final Sql NONE = new Sql(List.of());
  static final Sql TRUE = new Sql(List.of("true"));

  private static final String WORD = "(?:(?:\"[^\"]*+\")++|[A-Za-z_][\\w$]*+)";
  private static final Pattern NAME =
      Pattern.compile("(?:" + WORD + "\\.)*(" + WORD + "|(?<=\\.)\\*)");
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?:'[^']*+')++|" + NAME + "|\\d[\\d.]*(?:e[+-]?\\d+)?|::|[-+*/<>=~!@#%^&|`?]+|[^\\s;]");

  static Sql of(String text) {
    List<String> tokens = new ArrayList<>();
    StringJoiner token = new StringJoiner(" ");
    int depth = 0;
    for (String word : words(text)) {
      token.add(word);
      depth +=
          word.equals("(") || word.equals("[") ? 1 : word.equals(")") || word.equals("]") ? -1 : 0;
      if (depth == 0) {
        tokens.add(token.toString());
        token = new StringJoiner(" ");
      }
    }
    return new Sql(List.copyOf(tokens));
  }

  static String list(List<?> values) {
    return values.stream().map(Object::toString).collect(joining(", "));
  }

  static boolean isGroup(String token) {
    return token.startsWith("(") || token.startsWith("[");
  }

  /** Returns the last part of a name, or nothing if the token is no name. */
  static String unqualified(String token) {
    Matcher name = NAME.matcher(token);
    return name.matches() ? name.group(1) : "";
  }

  /** Returns the tokens at every depth. */
  List<String> words() {
    return words(toString());
  }

  private static List<String> words(String text) {
    return TOKEN.matcher(text).results().map(match -> match.group()).toList();
  }

  int size() {
    return tokens.size();
  }

  boolean isEmpty() {
    return tokens.isEmpty();
  }

  /** Returns a token, or nothing beyond either end. */
  String at(int index) {
    return index >= 0 && index < size() ? tokens.get(index) : "";
  }

  /** Returns what the parentheses at an index hold. */
  Sql inside(int index) {
    String group = at(index);
    return isGroup(group) ? of(group.substring(1, group.length() - 1)) : NONE;
  }

  /** Returns this without the parentheses around the whole. */
  Sql bare() {
    return size() == 1 && at(0).startsWith("(") ? inside(0).bare() : this;
  }

  Sql slice(int from, int to) {
    return new Sql(tokens.subList(Math.min(from, to), to));
  }

  Sql from(int index) {
    return slice(index, size());
  }

  /** Returns what precedes the first of the key words, or all if there is none. */
  Sql before(String... keywords) {
    List<String> wanted = List.of(keywords);
    return new Sql(tokens.stream().takeWhile(token -> !wanted.contains(token)).toList());
  }

  /** Returns what follows a key word, or nothing if it is absent. */
  Sql after(String keyword) {
    return from(before(keyword).size() + 1);
  }

  boolean has(String keyword) {
    return tokens.contains(keyword);
  }

  /** Tells whether a piece occurs at any depth. */
  boolean contains(Sql piece) {
    return Collections.indexOfSubList(words(), piece.words()) >= 0;
  }

  List<Sql> split(String separator) {
    List<Sql> parts = new ArrayList<>();
    for (Sql rest = this; !rest.isEmpty(); rest = rest.after(separator)) {
      parts.add(rest.before(separator));
    }
    return parts;
  }

  /** Returns the conditions that must all hold for this one to. */
  List<Sql> conjuncts() {
    Sql bare = bare();
    if (bare.has("AND")) {
      return bare.split("AND").stream().flatMap(part -> part.conjuncts().stream()).toList();
    }
    return List.of(bare);
  }

  /** Returns the text for a message. */
  String readable() {
    return toString()
        .replace(" :: ", "::")
        .replace("( ", "(")
        .replace(" )", ")")
        .replace(" ,", ",")
        .replaceAll("([a-z_]) \\(", "$1(");
  }

  @Override
  public String toString() {
    return String.join(" ", tokens);
  }
}
