package dev.sluice.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A real kube-apiserver and its etcd on loopback, with no controllers and no nodes. */
final class ApiServer {
  private final String token = UUID.randomUUID().toString();
  private final String address;
  private final HttpClient client;

  /** Starts it, and points the programs' kubeconfig at it. */
  ApiServer(Programs programs) throws Exception {
    Identity identity = Identity.make(programs);
    Path certificate = programs.write("tls.crt", identity.certificate());
    Path key = programs.write("tls.key", identity.key());
    String etcd = "http://127.0.0.1:" + Programs.freePort();
    int port = Programs.freePort();
    address = "https://127.0.0.1:" + port;
    client = HttpClient.newBuilder().sslContext(trusting(identity)).build();

    programs.start(
        "etcd",
        Map.of("ETCD_UNSUPPORTED_ARCH", "arm64"),
        "etcd",
        "--data-dir=etcd",
        "--listen-client-urls=" + etcd,
        "--advertise-client-urls=" + etcd,
        "--listen-peer-urls=http://127.0.0.1:" + Programs.freePort());
    Process server =
        programs.start(
            "kube-apiserver",
            Map.of(),
            "kube-apiserver",
            "--etcd-servers=" + etcd,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--secure-port=" + port,
            "--endpoint-reconciler-type=none",
            "--tls-cert-file=" + certificate,
            "--tls-private-key-file=" + key,
            "--token-auth-file="
                + programs.write("tokens.csv", token + ",admin,1,system:masters\n"),
            "--authorization-mode=RBAC",
            "--service-account-issuer=" + address,
            "--service-account-key-file=" + key,
            "--service-account-signing-key-file=" + key,
            "--service-cluster-ip-range=10.0.0.0/24");
    programs.write(
        "kubeconfig",
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: admin}}]
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: tls.crt}}]
        users: [{name: admin, user: {token: "%s"}}]
        """
            .formatted(address, token));
    await()
        .atMost(Duration.ofMinutes(3))
        .ignoreExceptions()
        .failFast(() -> assertThat(server.isAlive()).as(programs.log("kube-apiserver")).isTrue())
        .until(() -> send("GET", "/readyz", "").statusCode() == 200);
  }

  /** Sends YAML or JSON. */
  HttpResponse<String> send(String method, String path, String body)
      throws IOException, InterruptedException {
    return client.send(
        HttpRequest.newBuilder(URI.create(address + path))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/yaml")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  JsonNode call(String method, String path, String body) throws IOException, InterruptedException {
    HttpResponse<String> response = send(method, path, body);
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
    return Documents.JSON.readTree(response.body());
  }

  /** Stands in for an operator's definition of a kind, without its schema. */
  void define(String group, String version, String kind) throws IOException, InterruptedException {
    call(
        "POST",
        "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %1$s.%2$s}
        spec:
          group: %2$s
          scope: Namespaced
          names: {plural: %1$s, kind: %3$s}
          versions:
            - {name: %4$s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
        """
            .formatted(kind.toLowerCase(Locale.ROOT) + "s", group, kind, version));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> send("GET", "/apis/" + group + "/" + version, "").body().contains(kind));
  }

  private static SSLContext trusting(Identity identity) throws Exception {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null);
    store.setCertificateEntry(
        "test",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(identity.certificate().getBytes(UTF_8))));
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
