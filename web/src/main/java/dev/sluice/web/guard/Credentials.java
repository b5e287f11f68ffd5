package dev.sluice.web.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.web.Tokens;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.SameSite;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Tells a caller's right from a bearer token, or from the cookie that signing in has left. The
 * cookie is an expiry time signed with the token, so every replica knows it and none stores it.
 */
public final class Credentials {
  private static final String BEARER = "Bearer ";
  private static final Duration SIGNED_IN = Duration.ofHours(12);

  private final Tokens tokens;
  private final String cookie;

  public Credentials(Tokens tokens, String project) {
    this.tokens = tokens;
    this.cookie = "sluice_" + project; // Browsers share cookies among the ports of a host.
  }

  public boolean required() {
    return tokens.full().isPresent();
  }

  public Right of(Context request) {
    if (!required()) {
      return Right.WRITE;
    }
    String header = request.header("Authorization");
    if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      return rightOf(header.substring(BEARER.length()).strip(), token -> token);
    }
    String pass = Objects.requireNonNullElse(request.cookie(cookie), "");
    if (!pass.matches("\\d{1,12}\\..+")) {
      return Right.NONE;
    }
    long expiry = Long.parseLong(pass.substring(0, pass.indexOf('.')));
    return expiry < Instant.now().getEpochSecond()
        ? Right.NONE
        : rightOf(pass, token -> pass(token, expiry));
  }

  /** Sets the cookie if the token is one of the service's, and tells whether it is. */
  public boolean signIn(Context request, String token) {
    boolean known = rightOf(token, UnaryOperator.identity()) != Right.NONE;
    if (known) {
      setCookie(request, pass(token, Instant.now().plus(SIGNED_IN).getEpochSecond()), SIGNED_IN);
    }
    return known;
  }

  public void signOut(Context request) {
    setCookie(request, "", Duration.ZERO);
  }

  private void setCookie(Context request, String value, Duration age) {
    // Behind a proxy that ends TLS, only the browser knows the scheme.
    boolean secure = Objects.requireNonNullElse(request.header("Origin"), "").startsWith("https:");
    request.cookie(
        new Cookie(cookie, value, "/", (int) age.toSeconds(), secure, true, null, SameSite.LAX));
  }

  private Right rightOf(String shown, UnaryOperator<String> proof) {
    Predicate<String> fits =
        token -> MessageDigest.isEqual(shown.getBytes(UTF_8), proof.apply(token).getBytes(UTF_8));
    if (tokens.full().filter(fits).isPresent()) {
      return Right.WRITE;
    }
    return tokens.readOnly().filter(fits).isPresent() ? Right.READ : Right.NONE;
  }

  private String pass(String token, long expiry) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(token.getBytes(UTF_8), mac.getAlgorithm()));
      return expiry
          + "."
          + HexFormat.of().formatHex(mac.doFinal((cookie + " " + expiry).getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
