package dev.snowfence.service.history;

import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.config.Configuration;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Lets the history of the account that had no name follow once it has one. */
public record DefaultAccountRename(
    Configuration configuration, StoredAccounts accounts, Consumer<String> news) {
  /** The configuration's only account is that one, unless it has a history of its own. */
  public void followConfiguration() throws IOException, InterruptedException {
    List<AccountSection> configured = configuration.accounts();
    String name = configured.get(0).name();
    if (configured.size() == 1 && !name.equals(AccountSection.DEFAULT_NAME)) {
      List<String> stored = accounts.names();
      if (stored.contains(AccountSection.DEFAULT_NAME)
          && (!stored.contains(name) || accounts.isRenaming(AccountSection.DEFAULT_NAME, name))
          && isAbandoned()) {
        rename(name);
      }
    }
  }

  /** For an import whose queries are stored under those accounts. False if nothing followed. */
  public boolean followQueries(Set<String> holders, String name)
      throws IOException, InterruptedException {
    boolean follows = holders.equals(Set.of(AccountSection.DEFAULT_NAME)) && isAbandoned();
    if (follows) {
      rename(name);
    }
    return follows;
  }

  /** On a shared cluster, another configuration may be polling it. */
  private boolean isAbandoned() {
    return configuration.accounts().stream()
            .noneMatch(
                account ->
                    account.name().equals(AccountSection.DEFAULT_NAME)
                        && account.reader().isPresent())
        && (accounts.installation().isEmbedded()
            || !accounts.wasPolled(AccountSection.DEFAULT_NAME));
  }

  private void rename(String name) throws IOException, InterruptedException {
    news.accept(
        "The history of account %s now goes under the name %s."
            .formatted(AccountSection.DEFAULT_NAME, name));
    accounts.rename(AccountSection.DEFAULT_NAME, name);
  }
}
