package dev.snowfence.columns;

import static java.util.Objects.requireNonNull;

import dev.snowfence.events.Labels;
import dev.snowfence.events.WorkloadKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The label sets and texts of one block. Each is written once, and then named by its number. Equal
 * values give equal bytes. Batches in usage are kept for ever, so a new label goes last in {@link
 * Labels}.
 */
public final class LabelDictionary {
  private static final int NULL = 0;
  private static final int NEW = 1;

  /** As in the label set before, which is so for most labels. */
  private static final int REPEATED = 2;

  private static final int FIRST_NUMBER = 3;

  private static final int FIELDS = Labels.getClassSchema().getFields().size();
  private static final int KIND = Labels.getClassSchema().getField("workload_kind").pos();
  private static final int EXTRA = Labels.getClassSchema().getField("extra").pos();

  private LabelDictionary() {}

  /** Write it to the block once all of the block's columns are complete. */
  public static final class Writer {
    private final PackedWriter codes = new PackedWriter();
    private final PackedWriter texts = new PackedWriter();
    private final Map<String, Integer> textNumbers = new HashMap<>();
    private final Map<Labels, Integer> labelNumbers = new HashMap<>();
    private Labels previous = new Labels();

    public void putText(PackedWriter column, @Nullable String text) {
      if (text == null) {
        column.putLong(NULL);
        return;
      }
      Integer known = textNumbers.putIfAbsent(text, FIRST_NUMBER + textNumbers.size());
      column.putLong(known == null ? NEW : known);
      if (known == null) {
        texts.putText(text);
      }
    }

    public void putLabels(PackedWriter column, Labels labels) {
      Integer known =
          labels.equals(previous)
              ? Integer.valueOf(FIRST_NUMBER + labelNumbers.size() - 1)
              : labelNumbers.putIfAbsent(labels, FIRST_NUMBER + labelNumbers.size());
      column.putLong(known == null ? NEW : known);
      if (known == null) {
        define(labels);
      }
    }

    /** Alone, for a caller that numbers its label sets itself. */
    void define(Labels labels) {
      putText(codes, labels.getWorkloadKind().name());
      for (int field = 0; field < FIELDS; field++) {
        if (field != KIND && field != EXTRA) {
          String text = (String) labels.get(field);
          if (text != null && text.equals(previous.get(field))) {
            codes.putLong(REPEATED);
          } else {
            putText(codes, text);
          }
        }
      }
      codes.putLong(labels.getExtra().size());
      if (!labels.getExtra().isEmpty()) {
        new TreeMap<>(labels.getExtra())
            .forEach(
                (name, value) -> {
                  putText(codes, name);
                  putText(codes, value);
                });
      }
      previous = labels;
    }

    public void writeTo(PackedWriter block) {
      block.putLong(FIELDS);
      block.putColumn(codes);
      block.putColumn(texts);
    }
  }

  /** Its calls must come in the order of the writer's. */
  public static final class Reader {
    private final int fields;
    private final PackedReader codes;
    private final PackedReader texts;
    private final List<String> knownTexts = new ArrayList<>();
    private final List<Labels> knownLabels = new ArrayList<>();
    private Labels previous = new Labels();

    public Reader(PackedReader block) {
      fields = block.getInt();
      codes = block.getColumn();
      texts = block.getColumn();
    }

    public @Nullable String getText(PackedReader column) {
      return text(column.getInt());
    }

    private @Nullable String text(int code) {
      if (code != NEW) {
        return code == NULL ? null : knownTexts.get(code - FIRST_NUMBER);
      }
      String text = texts.getText();
      knownTexts.add(text);
      return text;
    }

    public Labels getLabels(PackedReader column) {
      int code = column.getInt();
      return code == NEW ? define() : knownLabels.get(code - FIRST_NUMBER);
    }

    Labels define() {
      Labels labels = new Labels();
      labels.put(KIND, WorkloadKind.valueOf(requireNonNull(getText(codes))));
      for (int field = 0; field < fields; field++) {
        if (field != KIND && field != EXTRA) {
          int code = codes.getInt();
          Object text = code == REPEATED ? previous.get(field) : text(code);
          if (text != null) {
            labels.put(field, text);
          }
        }
      }
      int count = codes.getInt();
      Map<String, String> extra = count == 0 ? Map.of() : new TreeMap<>();
      for (int i = 0; i < count; i++) {
        extra.put(requireNonNull(getText(codes)), requireNonNull(getText(codes)));
      }
      labels.put(EXTRA, extra);
      knownLabels.add(labels);
      previous = labels;
      return labels;
    }
  }
}
