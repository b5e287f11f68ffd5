package dev.sluice.ingest.singer.load;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Input that another thread fetches, so that its reader can do other work while none comes. */
final class PatientInput extends InputStream {
  private static final int BLOCK_BYTES = 1 << 16;
  private static final int BLOCKS = 64;
  private static final long IDLE_MILLIS = 250;

  /** Is told before each block, and whenever the input has been idle for a while. */
  interface Listener {
    void waiting(boolean idle);
  }

  private final BlockingQueue<ByteBuffer> blocks = new ArrayBlockingQueue<>(BLOCKS);
  private final Listener listener;
  private final Thread fetcher;
  private volatile @Nullable IOException failure;
  private ByteBuffer block = ByteBuffer.allocate(0);
  private boolean ended;

  PatientInput(InputStream in, Listener listener) {
    this.listener = listener;
    fetcher = new Thread(() -> fetch(in), "sluice-singer-input");
    fetcher.setDaemon(true);
    fetcher.start();
  }

  @Override
  public int read() throws IOException {
    return fill() ? block.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, block.remaining());
    block.get(target, offset, count);
    return count;
  }

  @Override
  public void close() {
    fetcher.interrupt();
  }

  private boolean fill() throws IOException {
    try {
      while (!ended && !block.hasRemaining()) {
        ByteBuffer next = blocks.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
        listener.waiting(next == null);
        if (next != null) {
          block = next;
          ended = !next.hasRemaining();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    IOException failed = failure;
    if (ended && failed != null) {
      throw failed;
    }
    return !ended;
  }

  private void fetch(InputStream in) {
    try {
      try (in) {
        byte[] buffer = new byte[BLOCK_BYTES];
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          blocks.put(ByteBuffer.wrap(Arrays.copyOf(buffer, count)));
        }
      } catch (IOException e) {
        failure = e;
      }
      blocks.put(ByteBuffer.allocate(0));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // The reader has gone.
    }
  }
}
