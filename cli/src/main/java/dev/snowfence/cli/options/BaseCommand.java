package dev.snowfence.cli.options;

import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that takes the common options, and returns its exit status. */
public abstract class BaseCommand implements Callable<Integer> {
  @Mixin protected final CommonOptions common = new CommonOptions();
}
