#include "ui/plotting/spaced_axis.h"

#include "ui/base/qt_text.h"

namespace lrlab::ui {

void SpacedAxis::show(Spacing spacing, double low, double high, double margin) {
    spacing_ = spacing;
    const double room = margin * (placeOf(spacing, high) - placeOf(spacing, low));
    setValueScale(axis_, spacing == Spacing::Log,
                  keyOf(lrlab::valueAt(spacing, placeOf(spacing, low) - room)),
                  keyOf(lrlab::valueAt(spacing, placeOf(spacing, high) + room)));
    if (spacing != Spacing::NearOne) {
        return;
    }
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const bool roomy = axis_->axisRect()->width() > 70 * axis_->range().size();
    for (int power = 0; power < 8; ++power) {
        for (const double gap : roomy ? Numbers{1, 0.5, 0.2} : Numbers{1}) {
            const double value = roundToDigits(1 - gap * std::pow(0.1, power), 12);
            ticker->addTick(keyOf(value), qt(brief(value, 12)));
        }
    }
    axis_->setTicker(ticker);
}

double SpacedAxis::valueAt(double pixel) const {
    const double key = axis_->pixelToCoord(pixel);
    return spacing_ == Spacing::NearOne ? lrlab::valueAt(spacing_, key) : key;
}

Polyline SpacedAxis::line(Numbers values, Numbers heights) const {
    for (double& value : values) {
        value = keyOf(value);
    }
    return {std::move(values), std::move(heights)};
}

} // namespace lrlab::ui
