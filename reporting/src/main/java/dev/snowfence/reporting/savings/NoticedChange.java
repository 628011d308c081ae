package dev.snowfence.reporting.savings;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A change of the sort that advice proposes, as the stored history shows it.
 *
 * @param warehouses those whose cost it touches. The first is where the work was
 * @param first the first whole day after it
 * @param before its last days as it was
 * @param description what changed, and what is replayed in its place
 * @param undo gives a later day as it would have been without it, or nothing if it no longer holds
 */
record NoticedChange(
    SavingKind kind,
    String subject,
    List<String> warehouses,
    LocalDate first,
    List<ReplayedDay> before,
    String description,
    Function<ReplayedDay, Optional<ReplayedDay>> undo) {}
