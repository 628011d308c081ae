package dev.snowfence.connectors.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.ContractItemRow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContractExportsTest {
  @ParameterizedTest
  @ValueSource(strings = {"1234567;2500000.50", "1.234.567;2.500.000,50", "1234567.0;2,500,000.50"})
  void aSpreadsheetsNumbersGiveTheSameContract(String numberAndAmount, @TempDir Path path)
      throws IOException {
    Folder folder =
        new Folder(path)
            .with(
                "items.csv",
                "CONTRACT_NUMBER;AMOUNT;CONTRACT_ITEM;CURRENCY;START_DATE;END_DATE\n"
                    + numberAndAmount
                    + ";Capacity;USD;2026-07-01;2029-06-30\n");

    assertThat(folder.read().facts())
        .containsExactly(
            new ContractItemRow(
                "1234567",
                "capacity",
                LocalDate.of(2026, 7, 1),
                LocalDate.of(2029, 6, 30),
                "USD",
                250_000_050L));
  }
}
