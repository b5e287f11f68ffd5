package dev.sluice.web.guard;

import dev.sluice.web.Listen;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.UnauthorizedResponse;
import java.util.regex.Pattern;

/** Runs before every route. All that is not listed as open needs a right. */
public record Guard(Credentials credentials, Listen listen) implements Handler {
  private static final Pattern OPEN =
      Pattern.compile("/health/(live|ready)|/metrics|/sign-(in|out)|/assets/[\\w.-]+");
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)([\\w.-]+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[::1]");

  @Override
  public void handle(Context request) {
    request
        .header(
            "Content-Security-Policy",
            "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Cross-Origin-Opener-Policy", "same-origin")
        .header("Referrer-Policy", "same-origin")
        .header("X-Content-Type-Options", "nosniff")
        .header("Cache-Control", "no-store");
    boolean reads =
        request.method().equals(HandlerType.GET) || request.method().equals(HandlerType.HEAD);
    if (!credentials.required() && !isOwnName(request.req().getServerName())) {
      // A page can point its own host name at 127.0.0.1, and is then of the same origin.
      throw new ForbiddenResponse(
          "Cannot answer to that host name without a token: use localhost, or set SLUICE_TOKEN");
    }
    if (isFromAnotherOrigin(request) && !(reads && followsLinkToPage(request))) {
      throw new ForbiddenResponse("Cannot answer a web page from another origin");
    }
    if (OPEN.matcher(request.path()).matches()) {
      return;
    }
    Right right = credentials.of(request);
    if (right == Right.NONE) {
      request.header("WWW-Authenticate", "Bearer realm=\"sluice\"");
      throw new UnauthorizedResponse(
          "Cannot answer without the token: send it as 'Authorization: Bearer TOKEN'");
    }
    if (!reads && right != Right.WRITE) {
      throw new ForbiddenResponse("Cannot change anything with the read-only token");
    }
  }

  private boolean isOwnName(String host) {
    return LOOPBACK.matcher(host).matches() || host.equalsIgnoreCase(listen.host());
  }

  /** Browsers send Sec-Fetch-Site only to loopback and over TLS, and Origin with every write. */
  private static boolean isFromAnotherOrigin(Context request) {
    String site = request.header("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    String origin = request.header("Origin");
    return origin != null
        && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.header("Host"));
  }

  /** The page that holds a link learns nothing of where it leads. */
  private static boolean followsLinkToPage(Context request) {
    return "navigate".equals(request.header("Sec-Fetch-Mode"))
        && "document".equals(request.header("Sec-Fetch-Dest"));
  }
}
