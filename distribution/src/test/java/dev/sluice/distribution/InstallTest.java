package dev.sluice.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("extended")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class InstallTest {
  private static final String CORE = "/api/v1/namespaces/shop/";
  private static final String APPS = "/apis/apps/v1/namespaces/shop/";

  private static Programs programs;
  private static ApiServer cluster;

  @BeforeAll
  static void startCluster(@TempDir Path folder) throws Exception {
    programs = new Programs(folder);
    Programs.require("helm", "kube-apiserver", "etcd");
    cluster = new ApiServer(programs);
    cluster.call(
        "POST",
        "/api/v1/namespaces",
        "metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}");
    cluster.define("monitoring.coreos.com", "v1", "ServiceMonitor");
    cluster.define("monitoring.coreos.com", "v1", "PrometheusRule");
    cluster.define("keda.sh", "v1alpha1", "ScaledObject");
  }

  @AfterAll
  static void stop() {
    programs.close();
  }

  @Test
  void installsPodsThatTheRestrictedLevelAdmitsAndRollsThemWhenAMartChanges() throws Exception {
    assertThat(helm("install", "shop", Documents.PRODUCTION))
        .contains("STATUS: deployed", "https://sluice.example.com/v1");
    List<JsonNode> installed = podTemplates("shop");

    // The level is enforced on pods alone, and no controller runs that would make them.
    for (JsonNode template : installed) {
      assertThat(admit(template).statusCode()).as(admit(template).body()).isEqualTo(201);
    }
    assertThat(
            admit(Documents.render(programs, "-f", Documents.PRODUCTION).first("Pod")).statusCode())
        .isEqualTo(201);
    ObjectNode asRoot = installed.get(0).deepCopy();
    asRoot.withObject("/spec/securityContext").put("runAsNonRoot", false);
    assertThat(admit(asRoot).body()).contains("violates PodSecurity");

    assertThat(helm("upgrade", "shop", Documents.PRODUCTION, "--set", "ingest.replicas=3"))
        .contains("REVISION: 2");
    assertThat(podTemplates("shop")).isEqualTo(installed);
    helm(
        "upgrade",
        "shop",
        Documents.PRODUCTION,
        "--set",
        "project.marts.total=SELECT count(*) FROM orders");
    assertThat(podTemplates("shop")).doesNotContainAnyElementsOf(installed);
    assertThat(
            cluster
                .call("GET", CORE + "configmaps/shop-sluice-project", "")
                .at("/data/total.sql")
                .asText())
        .isEqualTo("SELECT count(*) FROM orders");
  }

  @Test
  void anUpgradeRollsPodsAfterTheUsersOwnConfigMapChanged() throws Exception {
    cluster.call(
        "POST", CORE + "configmaps", "{metadata: {name: shop-project}, data: {sluice.yaml: one}}");
    helm("install", "own", Documents.MINIMAL);
    List<JsonNode> installed = podTemplates("own");

    cluster.call(
        "PUT",
        CORE + "configmaps/shop-project",
        "{metadata: {name: shop-project}, data: {sluice.yaml: two}}");
    helm("upgrade", "own", Documents.MINIMAL);

    assertThat(podTemplates("own")).doesNotContainAnyElementsOf(installed);
  }

  private static String helm(String verb, String release, Path values, String... options)
      throws Exception {
    return programs
        .run("helm", verb, release, Documents.CHART, "-n", "shop", "-f", values, List.of(options))
        .succeeded();
  }

  private static List<JsonNode> podTemplates(String release) throws Exception {
    return List.of(
        cluster
            .call("GET", APPS + "deployments/" + release + "-sluice-ingest", "")
            .at("/spec/template"),
        cluster
            .call("GET", APPS + "statefulsets/" + release + "-sluice-marts", "")
            .at("/spec/template"));
  }

  /** Offers the pod that a controller would make of a template. */
  private static HttpResponse<String> admit(JsonNode template) throws Exception {
    ObjectNode pod = template.deepCopy();
    pod.withObject("/metadata").put("name", "trial");
    pod.withArray("/spec/volumes")
        .addObject()
        .put("name", "state")
        .withObject("/persistentVolumeClaim")
        .put("claimName", "state");
    return cluster.send("POST", CORE + "pods?dryRun=All&fieldValidation=Strict", pod.toString());
  }
}
