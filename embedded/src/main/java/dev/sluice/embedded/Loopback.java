package dev.sluice.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ports on the loopback interface, named by number so that no resolver is involved. */
final class Loopback {
  static final String HOST = "127.0.0.1";

  private static final Pattern PORT = Pattern.compile(Pattern.quote(HOST) + ":(\\d{1,5})");
  private static final int CONNECT_TIMEOUT_MILLIS = 1000;

  private Loopback() {}

  static String address(int port) {
    return HOST + ":" + port;
  }

  static OptionalInt portOf(String address) {
    Matcher matcher = PORT.matcher(address);
    return matcher.find()
        ? OptionalInt.of(Integer.parseInt(matcher.group(1)))
        : OptionalInt.empty();
  }

  /** Returns the preferred port if it is free, and otherwise another. */
  static int freePort(OptionalInt preferred) throws IOException {
    try {
      return bind(preferred.orElse(0));
    } catch (IOException taken) {
      return bind(0);
    }
  }

  static boolean accepts(int port) {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(endpoint(port), CONNECT_TIMEOUT_MILLIS);
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  private static int bind(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket()) {
      socket.setReuseAddress(true);
      socket.bind(endpoint(port));
      return socket.getLocalPort();
    }
  }

  private static InetSocketAddress endpoint(int port) throws IOException {
    return new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port);
  }
}
