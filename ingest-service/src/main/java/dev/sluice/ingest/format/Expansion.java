package dev.sluice.ingest.format;

/** The limit on how far packed data may grow: {@code read.max_expansion} times its size. */
record Expansion(long times) {
  /** Small files pack well for innocent reasons, and do no harm. */
  private static final long EXEMPT_BYTES = 100 << 20;

  void check(long plainBytes, long packedBytes) throws DamagedInputException {
    if (plainBytes > EXEMPT_BYTES && plainBytes / times > packedBytes) {
      throw new DamagedInputException(
          ("it unpacks to over %d MiB, and to over %d times its size; if that is as meant, raise"
                  + " read.max_expansion")
              .formatted(EXEMPT_BYTES >> 20, times),
          null);
    }
  }
}
