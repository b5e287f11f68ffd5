package dev.sluice.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A web server on loopback that remembers what it was asked. */
public final class LocalServer implements AutoCloseable {
  /** Each request as its method, its path with the query, and its {@code Authorization}. */
  public final List<String> requests = new CopyOnWriteArrayList<>();

  private final HttpServer server;

  public LocalServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.start();
  }

  public String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public LocalServer on(String path, HttpHandler handler) {
    server.createContext(
        path,
        exchange -> {
          requests.add(
              exchange.getRequestMethod()
                  + " "
                  + exchange.getRequestURI()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          try (exchange) {
            handler.handle(exchange);
          }
        });
    return this;
  }

  public LocalServer serve(String path, String content) {
    return on(path, exchange -> answer(exchange, content.getBytes(UTF_8), 0));
  }

  /** Sends all but the last {@code lacking} bytes, though the header promises them. */
  public static void answer(HttpExchange exchange, byte[] content, int lacking) throws IOException {
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().add("ETag", "\"" + Arrays.hashCode(content) + "\"");
    exchange.sendResponseHeaders(200, head ? -1 : content.length);
    if (!head) {
      exchange.getResponseBody().write(content, 0, content.length - lacking);
      exchange.getResponseBody().flush();
      exchange.getResponseBody().close();
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
