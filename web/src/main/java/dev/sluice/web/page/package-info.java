/** What the console and the map's file are made of: templates, scripts and styles. */
@NullMarked
package dev.sluice.web.page;

import org.jspecify.annotations.NullMarked;
