package dev.sluice.schemas.row.type;

/**
 * What the converters of numbers share: reading digits, and Postgres's order, in which NaN comes
 * last.
 */
abstract class NumberConverter implements Converter {
  final Decimal number = new Decimal();
  final boolean pointIsDecimal;

  private final Decimal bound = new Decimal();

  NumberConverter(boolean pointIsDecimal) {
    this.pointIsDecimal = pointIsDecimal;
  }

  @Override
  public final int compare(byte[] value, int from, int to, byte[] other) {
    int rank = rank(value, from, to);
    int otherRank = rank(other, 0, other.length);
    if (rank != 0 || otherRank != 0) {
      return Integer.compare(rank, otherRank);
    }
    number.read(value, from, to, true);
    bound.read(other, 0, other.length, true);
    return number.compareTo(bound);
  }

  private static int rank(byte[] value, int from, int to) {
    return switch (value[to - 1]) {
      case 'N' -> 2;
      case 'y' -> value[from] == '-' ? -1 : 1;
      default -> 0;
    };
  }
}
