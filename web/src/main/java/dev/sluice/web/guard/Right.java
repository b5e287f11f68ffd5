package dev.sluice.web.guard;

/** What a caller may do. Each includes those before it. */
public enum Right {
  NONE,
  READ,
  WRITE
}
