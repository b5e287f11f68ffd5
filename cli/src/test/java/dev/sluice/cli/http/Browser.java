package dev.sluice.cli.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, which can reach nothing but the loopback address. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final ChromeDriver driver;

  /** Without the programs on the PATH the test is skipped, or in CI fails. */
  Browser() {
    // With both programs named, Selenium has nothing to look up. This keeps it so.
    System.setProperty("SE_OFFLINE", "true");
    System.setProperty("SE_AVOID_STATS", "true");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(program("chromedriver"))
                .build(),
            options);
    driver.manage().timeouts().implicitlyWait(PATIENCE);
  }

  Browser open(Object address) {
    driver.get(address.toString());
    return this;
  }

  Browser resize(int width) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    return this;
  }

  /** Clicks the link or button with that text, once it is there. */
  Browser click(String text) {
    By wanted =
        By.xpath(
            "//*[self::a or self::button][not(@disabled)][normalize-space() = '" + text + "']");
    // A page that keeps itself up to date may replace the element under the pointer.
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .ignoreException(StaleElementReferenceException.class)
        .untilAsserted(() -> driver.findElement(wanted).click());
    return this;
  }

  Browser type(String field, Object text) {
    driver.findElement(By.name(field)).sendKeys(text.toString());
    return this;
  }

  Browser hover(String selector) {
    new Actions(driver).moveToElement(find(selector)).perform();
    return this;
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** Waits until the page shows all of these. */
  Browser sees(String... texts) {
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(
            () -> assertThat((String) run("return document.body.innerText")).contains(texts));
    return this;
  }

  /** Returns the text of each element that a selector finds now. */
  List<String> texts(String selector) {
    return ((List<?>)
            run(
                "return [...document.querySelectorAll(arguments[0])]"
                    + ".map(each => each.textContent.trim().replace(/\\s+/g, ' '))",
                selector))
        .stream().map(String.class::cast).toList();
  }

  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** Returns the script errors and the failed or forbidden requests since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static File program(String name) {
    Optional<File> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(folder -> Path.of(folder, name).toFile())
            .filter(File::canExecute)
            .findFirst();
    if (System.getenv("CI") != null) {
      assertThat(found).as("%s on the PATH", name).isPresent();
    }
    assumeTrue(found.isPresent(), name + " is not on the PATH");
    return found.orElseThrow();
  }
}
