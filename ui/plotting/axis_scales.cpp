// The ranges and ticks of axes.
#include "ui/base/qt_text.h"
#include "ui/plotting/plot_parts.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

class ValueTicker : public QCPAxisTicker {
public:
    ValueTicker(bool logarithmic, int room, AxisUnit unit)
        : logarithmic_(logarithmic), unit_(std::move(unit)) {
        setTickCount(room);
    }

protected:
    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        return tick > unit_.most ? QString() : qt(brief(tick, 6)) + unit_.suffix;
    }
    int getSubTickCount(double) override { return 0; }

    double getTickStep(const QCPRange& range) override {
        double magnitude = 1;
        const double mantissa = getMantissa(range.size() / tickCount(), &magnitude);
        const double digit = pickClosest(mantissa, {1, 2, 5, 10});
        const double step = magnitude * digit;
        // A single label gives no scale.
        const bool single = std::floor(range.upper / step) <= std::ceil(range.lower / step);
        return single ? step / (digit == 5 ? 2.5 : 2) : step;
    }

    QVector<double> createTickVector(double step, const QCPRange& range) override {
        const double decades = logarithmic_ ? std::log10(range.upper) - std::log10(range.lower) : 0;
        if (decades < 0.45) {
            return QCPAxisTicker::createTickVector(step, range);
        }
        const Numbers digits = decades < 0.7 ? Numbers{1, 1.5, 2, 3, 4, 6, 8} : Numbers{1, 2, 5};
        const double perDecade = (tickCount() + 2) / decades;
        const int stride = static_cast<int>(std::ceil(1 / perDecade));
        QVector<double> ticks;
        for (auto power = static_cast<int>(std::floor(std::log10(range.lower)));
             std::pow(10.0, power) <= range.upper; ++power) {
            for (const double digit : digits) {
                if (power % stride == 0 && (digit == 1 || perDecade >= 3)) {
                    ticks.push_back(digit * std::pow(10.0, power));
                }
            }
        }
        return ticks;
    }

private:
    bool logarithmic_;
    AxisUnit unit_;
};

/// In a lane that is too low for its labels, leaves out those that would overlap.
class UprightTicker : public ValueTicker {
public:
    UprightTicker(const QCPAxis& axis, bool logarithmic, int room, const AxisUnit& unit)
        : ValueTicker(logarithmic, room, unit), axis_(axis) {}

protected:
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        const double apart = QFontMetricsF(axis_.tickLabelFont()).ascent();
        QVector<double> ticks;
        for (const double tick : ValueTicker::createTickVector(step, range)) {
            // Before the first layout a lane has no height.
            if (range.contains(tick) &&
                (ticks.isEmpty() || axis_.axisRect()->height() == 0 ||
                 std::abs(axis_.coordToPixel(tick) - axis_.coordToPixel(ticks.back())) >= apart)) {
                ticks.push_back(tick);
            }
        }
        return ticks;
    }

private:
    const QCPAxis& axis_;
};

class StepTicker : public ValueTicker {
public:
    StepTicker(double stepsInUnit, const QString& suffix, int room)
        : ValueTicker(false, room, {suffix}), stepsInUnit_(stepsInUnit), suffix_(suffix) {}

protected:
    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        const double amount = roundToDigits(tick / stepsInUnit_, 11);
        return qt(amount == std::floor(amount) ? grouped(std::llround(amount)) : exactDecimal(amount)) +
               suffix_;
    }
    double getTickStep(const QCPRange& range) override {
        const double spacing = stepsInUnit_ * ValueTicker::getTickStep(range / stepsInUnit_);
        return stepsInUnit_ == 1 ? std::max(1.0, spacing) : spacing;
    }

private:
    double stepsInUnit_;
    QString suffix_;
};

} // namespace

void setValueScale(QCPAxis* axis, bool logarithmic, double lower, double upper, const AxisUnit& unit) {
    const bool upright = axis->orientation() == Qt::Vertical;
    const auto room = static_cast<int>(
        (upright ? axis->axisRect()->height() / 32.0 : axis->axisRect()->width() / 80.0) / typeScale());
    axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    const int ticks = std::clamp(room, axis->axisRect()->height() < 64 ? 2 : 3, 8);
    axis->setTicker(upright ? QSharedPointer<UprightTicker>::create(*axis, logarithmic, ticks, unit)
                            : QSharedPointer<ValueTicker>::create(logarithmic, ticks, unit));
    // QCustomPlot ignores a range beyond these.
    axis->setRange(std::clamp(lower, logarithmic ? 1e-100 : -1e100, 1e99),
                   std::clamp(upper, logarithmic ? 1e-99 : -1e99, 1e100));
}

void fitLoss(const QCPAxisRect* lane, Numbers losses, double ceiling) {
    std::erase_if(losses, [&](double loss) { return !(loss <= ceiling) || !std::isfinite(loss); });
    const auto [lowest, highest] = std::ranges::minmax(losses.empty() ? Numbers{0.4, 0.6} : losses);
    const double room = std::max({0.18 * (highest - lowest), 0.01 * std::abs(highest), 1e-30});
    setValueScale(valueAxis(lane), false, lowest - room, highest + room);
}

void setStepScale(QCPAxis* axis, Step steps) {
    const auto last = static_cast<double>(std::max<Step>(steps - 1, 1));
    setStepScale(axis, {-0.012 * last, 1.012 * last}, 1, {});
}

void setStepScale(QCPAxis* axis, const QCPRange& range, double stepsInUnit, const QString& suffix) {
    // Its lane may have no size yet, and may share its row.
    const auto* row = qobject_cast<QCPLayoutGrid*>(axis->axisRect()->layout());
    const int width = axis->parentPlot()->width() / std::max(1, row ? row->columnCount() : 1);
    axis->setTicker(QSharedPointer<StepTicker>::create(
        stepsInUnit, suffix, width < 400 * typeScale() ? 3 : (width < 560 * typeScale() ? 4 : 6)));
    axis->setRange(range);
}

} // namespace lrlab::ui
