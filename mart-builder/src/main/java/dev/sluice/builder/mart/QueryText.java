package dev.sluice.builder.mart;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.MartQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.postgresql.core.Parser;

/** The text of a mart's file, split into tokens where the JDBC driver would split it. */
final class QueryText {
  private static final Set<String> CLOCK_WORDS =
      Set.of("'now'", "'today'", "'yesterday'", "'tomorrow'");

  private final MartQuery mart;
  private final List<Token> tokens = new ArrayList<>();

  private record Token(int start, String text) {
    int end() {
      return start + text.length();
    }

    /** Returns what the token names, if it is an identifier. */
    String name() {
      return text.length() > 1 && text.startsWith("\"")
          ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
          : text.toLowerCase(Locale.ROOT);
    }
  }

  /** Refuses a text that is not exactly one statement. */
  QueryText(MartQuery mart) {
    this.mart = mart;
    char[] text = mart.sql().toCharArray();
    boolean ended = false;
    for (int start = 0, end; start < text.length; start = end) {
      end = Math.min(lastOfToken(text, start) + 1, text.length);
      Token token = new Token(start, mart.sql().substring(start, end));
      if (token.text().startsWith("/*") && !token.text().endsWith("*/")) {
        throw invalid(start, "a comment is never closed");
      }
      if (token.text().equals(";")) {
        ended = true;
      } else if (!token.text().isBlank()
          && !token.text().startsWith("--")
          && !token.text().startsWith("/*")) {
        if (ended) {
          throw invalid(start, "a second statement starts here, but a mart is exactly one SELECT");
        }
        tokens.add(token);
      }
    }
    if (tokens.isEmpty()) {
      throw invalid(0, "the file holds no query");
    }
  }

  String name() {
    return mart.name();
  }

  /** Returns the statement, without the semicolons and comments that follow it. */
  String statement() {
    return mart.sql().substring(0, tokens.get(tokens.size() - 1).end());
  }

  boolean mentions(String name) {
    return tokens.stream().anyMatch(token -> token.name().equals(name));
  }

  /** Returns the literals which, taken as a date or a time, depend on the clock. */
  List<String> clockWords() {
    return tokens.stream()
        .filter(token -> CLOCK_WORDS.contains(token.name()))
        .map(Token::text)
        .toList();
  }

  /**
   * Aims the query at temporary stand-ins, line for line. A bare table name finds them by itself; a
   * name with the schema, or that of a function, does not.
   */
  QueryText redirect(String schema, Set<String> relations, Set<String> functions) {
    StringBuilder sql = new StringBuilder(statement());
    for (int i = tokens.size() - 1; i >= 0; i--) {
      Token token = tokens.get(i);
      boolean call = functions.contains(token.name()) && is(i + 1, "(");
      if ((call || relations.contains(token.name())) && is(i - 1, ".") && is(i - 2, schema)) {
        sql.replace(tokens.get(i - 2).start(), tokens.get(i - 2).end(), " pg_temp");
      } else if (call && !is(i - 1, ".")) {
        sql.insert(token.start(), " pg_temp.");
      }
    }
    return new QueryText(new MartQuery(mart.name(), sql.toString()));
  }

  /** Returns the error for a fault at an offset in the text. */
  ConfigurationException invalid(int offset, String cause) {
    return new ConfigurationException(describeFault(offset, cause));
  }

  String describeFault(int offset, String cause) {
    long line = 1 + mart.sql().chars().limit(offset).filter(c -> c == '\n').count();
    return "Cannot use marts/%s.sql, line %d: %s".formatted(mart.name(), line, cause);
  }

  /** Returns the offset at which the query starts, after any comments. */
  int start() {
    return tokens.get(0).start();
  }

  private boolean is(int index, String name) {
    return index >= 0 && index < tokens.size() && tokens.get(index).name().equals(name);
  }

  private static int lastOfToken(char[] text, int start) {
    return switch (text[start]) {
      case '\'' -> Parser.parseSingleQuotes(text, start, true);
      case '"' -> lastOfQuotedName(text, start);
      case '$' -> Parser.parseDollarQuotes(text, start);
      case '-' -> Parser.parseLineComment(text, start);
      case '/' -> Parser.parseBlockComment(text, start);
      default -> lastOfWord(text, start);
    };
  }

  private static int lastOfQuotedName(char[] text, int start) {
    int last = Parser.parseDoubleQuotes(text, start);
    return last + 1 < text.length && text[last + 1] == '"'
        ? lastOfQuotedName(text, last + 1)
        : last;
  }

  private static int lastOfWord(char[] text, int start) {
    int last = start;
    while (Parser.isIdentifierStartChar(text[start])
        && last + 1 < text.length
        && Parser.isIdentifierContChar(text[last + 1])) {
      last++;
    }
    return last;
  }
}
