#pragma once

namespace lrlab {

/// The number in [low, high] that is a multiple of the largest of …, 10, 5, 1, 0.5, 0.1, …; of several, the
/// one nearest to the middle.
double roundestBetween(double low, double high);

/// The largest of …, 5, 2, 1, 0.5, … that is at most `size`.
double roundSpacing(double size);

/// The next multiple of `spacing` above `value`, or below it when `spacing` is negative.
double nextMultiple(double value, double spacing);

} // namespace lrlab
