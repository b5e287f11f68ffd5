/** Where the marks of the console's drawings go. The templates draw them as SVG. */
@NullMarked
package dev.sluice.web.chart;

import org.jspecify.annotations.NullMarked;
