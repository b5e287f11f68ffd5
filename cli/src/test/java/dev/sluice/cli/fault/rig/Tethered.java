package dev.sluice.cli.fault.rig;

import java.io.OutputStream;
import java.util.Arrays;

/** Runs another main class until standard input ends, so that no child outlives a killed test. */
public final class Tethered {
  private Tethered() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Background.detach(
        "tether",
        () -> {
          System.in.transferTo(OutputStream.nullOutputStream());
          Runtime.getRuntime().halt(1);
        });
    Class.forName(arguments[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
  }
}
