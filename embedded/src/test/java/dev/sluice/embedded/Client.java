package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another process that holds a server until its standard input ends. */
final class Client implements AutoCloseable {
  private final Process process;

  private Client(Process process) {
    this.process = process;
  }

  public static void main(String[] arguments) throws IOException {
    Membership.Hold hold = Membership.join(Path.of(arguments[1]), Service.valueOf(arguments[0]));
    System.out.println(hold.address());
    System.in.readAllBytes();
    hold.release();
  }

  static Client start(Service service, Path state) throws IOException {
    return start(service, state, List.of());
  }

  static Client start(Service service, Path state, List<String> under) throws IOException {
    List<String> command = new ArrayList<>(under);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Client.class.getName(),
            service.name(),
            state.toString()));
    return new Client(new ProcessBuilder(command).redirectError(Redirect.INHERIT).start());
  }

  /** Waits until it has joined. */
  String address() throws IOException {
    return new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8)).readLine();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  /** Returns the keeper that it started, and that keeper's processes. */
  List<ProcessHandle> servers() {
    return process.descendants().toList();
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  void leave() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }

  @Override
  public void close() throws IOException {
    leave();
  }
}
