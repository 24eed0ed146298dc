#pragma once

#include "ui/schedule/run_lines.h"

namespace lrlab::ui {

/// The mean of some seeds' curves, and the lowest and the highest of them.
struct Envelope {
    Polyline low, mean, high;
};

struct SeedLines {
    Envelope trained, validated, averaged;
};

/// `smoothed` has each seed's smoothed training series. The lines lie where those of `shown` would. A seed
/// that diverged is left out, unless all did.
SeedLines seedLines(const Quantity& quantity, const ShownRun& shown, const std::vector<ResultPtr>& seeds,
                    const std::vector<const Numbers*>& smoothed, const RunLines::View& view);

} // namespace lrlab::ui
