package dev.sluice.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.web.Backend;
import dev.sluice.web.Failure;
import dev.sluice.web.Gate;
import dev.sluice.web.guard.Credentials;
import dev.sluice.web.guard.Right;
import dev.sluice.web.page.Asset;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** The routes of the console. */
public final class Console {
  /** Searches and actions hold a session for long, and the API needs the others. */
  private static final int LONG_REQUESTS_AT_ONCE = 4;

  private final Gate gate;
  private final Credentials credentials;
  private final String project;
  private final Semaphore longRequests = new Semaphore(LONG_REQUESTS_AT_ONCE);

  /** The form for the token, and the address that it leads to. */
  public record SignIn(String next, boolean failed) {}

  public Console(Gate gate, Credentials credentials, String project) {
    this.gate = gate;
    this.credentials = credentials;
    this.project = project;
  }

  public void addTo(RoutesConfig routes) {
    Actions actions = new Actions(gate);
    String dataset = "/datasets/{dataset}";
    routes.get("/", page(Overview::show));
    routes.get(dataset, page(DeliveryPages::list));
    routes.get(dataset + "/deliveries/{delivery}", page(DeliveryPages::detail));
    routes.get(dataset + "/behind", page(DeliveryPages::behind));
    routes.get(dataset + "/uploads/{upload}", page(DeliveryPages::progress));
    routes.get(dataset + "/rows", page(RowPages::rows));
    routes.get(dataset + "/key", page(RowPages::timeline));
    routes.get(dataset + "/rejects", page(RejectPages::list));
    routes.get(dataset + "/rejects.csv", slow(RejectPages::download));
    routes.get(dataset + "/upload", page(actions::askForFile));
    routes.post(dataset + "/dry-run", slow(Verdict::show));
    routes.get(dataset + "/deliveries/{delivery}/undo", page(actions::confirmUndo));
    routes.post(dataset + "/deliveries/{delivery}/undo", slow(actions::undo));
    routes.post(dataset + "/replay", slow(actions::replay));
    routes.get("/marts/{mart}", page(MartPage::show));
    routes.post("/sign-in", this::signIn);
    routes.post(
        "/sign-out",
        request -> {
          credentials.signOut(request);
          request.redirect("/", HttpStatus.SEE_OTHER);
        });
    for (Asset asset : Asset.values()) {
      routes.get(
          asset.path(),
          request ->
              request
                  .header("Cache-Control", "max-age=600")
                  .contentType(asset.contentType())
                  .result(asset.text().getBytes(UTF_8)));
    }
  }

  /** Shows a failure as a page. The response's status has been set. */
  public void show(Failure failure, Context request) {
    if (request.status() == HttpStatus.UNAUTHORIZED) {
      bare(request)
          .show(
              "signIn",
              new SignIn(
                  request.path()
                      + (request.queryString() == null ? "" : "?" + request.queryString()),
                  false));
    } else {
      bare(request).show("failure", failure);
    }
  }

  private void signIn(Context request) {
    // Anything else could lead to another site.
    String next =
        Optional.ofNullable(request.formParam("next"))
            .filter(path -> path.matches("/(datasets|marts)/\\p{Graph}*"))
            .orElse("/");
    if (credentials.signIn(
        request, Objects.requireNonNullElse(request.formParam("token"), "").strip())) {
      request.redirect(next, HttpStatus.SEE_OTHER);
    } else {
      bare(request.status(HttpStatus.UNAUTHORIZED)).show("signIn", new SignIn(next, true));
    }
  }

  private Handler page(Consumer<Scene> page) {
    Handler quick = gate.to((request, backend) -> show(page, request, backend, false));
    Handler slow = slow(page);
    return request ->
        (request.queryParam(Patience.PARAMETER) == null ? quick : slow).handle(request);
  }

  private Handler slow(Consumer<Scene> page) {
    return gate.to(
        (request, backend) -> {
          if (!longRequests.tryAcquire()) {
            throw new UnreachableException(
                "Cannot run more than "
                    + LONG_REQUESTS_AT_ONCE
                    + " searches and actions at once. Try again in a moment");
          }
          try {
            show(page, request, backend, true);
          } finally {
            longRequests.release();
          }
        });
  }

  private void show(Consumer<Scene> page, Context request, Backend backend, boolean patient) {
    backend
        .sessions()
        .run(
            session -> {
              Visit visit =
                  new Visit(
                      request,
                      project,
                      new Datasets(session).all().stream().map(Datasets.Entry::name).toList(),
                      new MartStates(session).all().stream().map(MartStates.State::name).toList(),
                      credentials.of(request) == Right.WRITE,
                      credentials.required());
              page.accept(new Scene(visit, backend, session, new Patience(session, patient)));
            });
  }

  private Visit bare(Context request) {
    return new Visit(request, project, List.of(), List.of(), false, false);
  }
}
