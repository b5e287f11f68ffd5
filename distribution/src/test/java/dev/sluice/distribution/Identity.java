package dev.sluice.distribution;

import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;

/** A throwaway self-signed certificate for 127.0.0.1 and its key, as PEM. */
record Identity(String certificate, String key) {
  static Identity make(Programs programs) throws Exception {
    Path file = programs.folder.resolve("identity.p12");
    char[] password = "throwaway".toCharArray();
    programs
        .run(
            Path.of(System.getProperty("java.home"), "bin", "keytool"),
            "-genkeypair",
            "-keystore",
            file,
            "-storepass",
            new String(password),
            words(
                "-alias test -keyalg RSA -keysize 2048 -dname CN=test -ext san=ip:127.0.0.1 -validity 1"))
        .succeeded();
    KeyStore store = KeyStore.getInstance(file.toFile(), password);
    return new Identity(
        pem("CERTIFICATE", store.getCertificate("test").getEncoded()),
        pem("PRIVATE KEY", store.getKey("test", password).getEncoded()));
  }

  private static List<String> words(String line) {
    return List.of(line.split(" "));
  }

  private static String pem(String kind, byte[] content) {
    return "-----BEGIN "
        + kind
        + "-----\n"
        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content)
        + "\n-----END "
        + kind
        + "-----\n";
  }
}
