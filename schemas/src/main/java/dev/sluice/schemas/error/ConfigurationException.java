package dev.sluice.schemas.error;

/** The project or the command line is wrong. */
public final class ConfigurationException extends SluiceException {
  public ConfigurationException(String message) {
    super(message, null);
  }

  public ConfigurationException(String message, Throwable cause) {
    super(message, cause);
  }
}
