package dev.snowfence.reporting.web.view;

import java.util.List;

/** A heading, a line that says what the page is for, and blocks from top to bottom. */
public record WebPage(String title, String description, List<PageBlock> blocks) {}
