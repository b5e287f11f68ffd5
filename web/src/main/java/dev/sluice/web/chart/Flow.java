package dev.sluice.web.chart;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A diagram of boxes in columns, in which every arrow leads to the right. */
public record Flow(List<Box> boxes, List<String> arrows, int width, int height) {
  public static final int BOX_WIDTH = 208;
  public static final int BOX_HEIGHT = 54;
  private static final int COLUMN_PITCH = BOX_WIDTH + 64;
  private static final int ROW_PITCH = BOX_HEIGHT + 12;

  /** What a box stands for. */
  public enum Kind {
    SOURCE,
    DATASET,
    MART
  }

  /**
   * A box that has no place yet.
   *
   * @param troubled whether it needs attention
   * @param inputs the ids of the nodes that lead to it; those that are no node are passed over
   */
  public record Node(
      String id, Kind kind, String title, String detail, boolean troubled, List<String> inputs) {}

  public record Box(Node node, int x, int y) {}

  /** Lists the datasets in order, and puts every other box level with those it is joined to. */
  public static Flow of(List<Node> nodes) {
    Map<String, Box> placed = new LinkedHashMap<>();
    List<Node> datasets = nodes.stream().filter(node -> node.kind == Kind.DATASET).toList();
    place(datasets, 1, node -> Stream.empty(), placed);
    place(
        nodes.stream().filter(node -> node.kind == Kind.SOURCE).toList(),
        0,
        source ->
            datasets.stream().filter(dataset -> dataset.inputs.contains(source.id)).map(Node::id),
        placed);
    List<Node> marts =
        new ArrayList<>(nodes.stream().filter(node -> node.kind == Kind.MART).toList());
    for (int column = 2; !marts.isEmpty(); column++) {
      List<Node> ready =
          marts.stream()
              .filter(mart -> marts.stream().noneMatch(other -> mart.inputs.contains(other.id)))
              .toList();
      place(ready.isEmpty() ? marts : ready, column, mart -> mart.inputs.stream(), placed);
      marts.removeIf(mart -> placed.containsKey(mart.id));
    }
    List<Box> boxes = List.copyOf(placed.values());
    return new Flow(
        boxes,
        boxes.stream()
            .flatMap(
                to ->
                    to.node.inputs.stream()
                        .flatMap(id -> Stream.ofNullable(placed.get(id)))
                        .map(from -> arrow(from, to)))
            .toList(),
        boxes.stream().mapToInt(Box::x).max().orElse(0) + BOX_WIDTH,
        boxes.stream().mapToInt(Box::y).max().orElse(0) + BOX_HEIGHT);
  }

  private static void place(
      List<Node> nodes,
      int column,
      Function<Node, Stream<String>> neighbours,
      Map<String, Box> placed) {
    List<Box> wished =
        nodes.stream()
            .map(
                node ->
                    new Box(
                        node,
                        column * COLUMN_PITCH,
                        (int)
                            neighbours
                                .apply(node)
                                .flatMap(id -> Stream.ofNullable(placed.get(id)))
                                .mapToInt(Box::y)
                                .average()
                                .orElse(0)))
            .sorted(Comparator.comparingInt(Box::y))
            .toList();
    int free = 0;
    for (Box wish : wished) {
      Box box = new Box(wish.node, wish.x, Math.max(free, wish.y));
      placed.put(box.node.id, box);
      free = box.y + ROW_PITCH;
    }
  }

  private static String arrow(Box from, Box to) {
    int start = from.x + BOX_WIDTH;
    int bend = (start + to.x) / 2;
    int fromY = from.y + BOX_HEIGHT / 2;
    int toY = to.y + BOX_HEIGHT / 2;
    return "M" + start + " " + fromY + "C" + bend + " " + fromY + " " + bend + " " + toY + " "
        + to.x + " " + toY;
  }
}
