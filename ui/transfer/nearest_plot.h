#pragma once

#include "ui/schedule/nearest_rate.h"

namespace lrlab::ui {

/// A design's rate under the nearest that a trainer has. It hides while there is no difference to show.
class NearestPlot : public Plot {
public:
    explicit NearestPlot(const char* name);

    void showApproximation(std::optional<Approximation> approximation, const QString& trainer);

private:
    void refresh();

    QCPAxisRect* lane_;
    GraphPool graphs_;
    std::optional<Approximation> approximation_;
    QString trainer_;
};

} // namespace lrlab::ui
