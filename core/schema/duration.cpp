#include "core/schema/duration.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lrlab {

Duration Duration::ofSteps(Step steps) {
    Duration duration;
    duration.numerator_ = steps;
    return duration;
}

std::optional<Duration> Duration::of(double amount, Unit unit) {
    if (!(amount >= 0) || amount > limits::wholeNumber ||
        (unit == Unit::Steps && std::floor(amount) != amount)) {
        return std::nullopt;
    }
    Duration duration;
    duration.unit_ = unit;
    bool pastPoint = false;
    // Eighteen digits fit in 64 bits, and later ones are far below a step.
    for (const char digit : exactDecimal(std::abs(amount)).substr(0, 18)) {
        if (digit == '.') {
            pastPoint = true;
            continue;
        }
        duration.numerator_ = duration.numerator_ * 10 + (digit - '0');
        duration.denominator_ *= pastPoint ? 10 : 1;
    }
    return duration;
}

std::optional<Duration> Duration::parse(std::string_view text) {
    using Suffix = std::pair<std::string_view, Unit>;
    constexpr std::array suffixes{Suffix{"%", Unit::Percent},    Suffix{"ep", Unit::Epochs},
                                  Suffix{"epoch", Unit::Epochs}, Suffix{"epochs", Unit::Epochs},
                                  Suffix{"step", Unit::Steps},   Suffix{"steps", Unit::Steps},
                                  Suffix{"", Unit::Steps}};
    text = trim(text);
    const auto [suffix, unit] =
        *std::ranges::find_if(suffixes, [&](const Suffix& known) { return text.ends_with(known.first); });
    const std::optional<double> amount = parseNumber(text.substr(0, text.size() - suffix.size()));
    return amount ? of(*amount, unit) : std::nullopt;
}

Duration Duration::spanning(Step steps, Unit unit, const Timeline& timeline) {
    if (unit == Unit::Steps || (unit == Unit::Epochs && !timeline.stepsPerEpoch)) {
        return ofSteps(steps);
    }
    const auto total = static_cast<double>(timeline.steps);
    const double stepsInOne =
        unit == Unit::Percent ? total / 100 : static_cast<double>(*timeline.stepsPerEpoch);
    const double least = static_cast<double>(steps) / stepsInOne;
    for (int decimals = 0; decimals <= 12; ++decimals) {
        const double scale = std::pow(10.0, decimals);
        const double amount = std::ceil(least * scale - 1e-6) / scale;
        const auto duration = of(amount, unit);
        // In a short run many shares round down to one step, and most would be far off in a long run.
        if (duration && duration->steps(timeline, "") == steps &&
            (amount - least) * stepsInOne <= total / 1000) {
            return *duration;
        }
    }
    return ofSteps(steps);
}

double Duration::amount() const {
    return static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

std::string Duration::text() const {
    if (unit_ == Unit::Steps) {
        return cat(numerator_);
    }
    return exactDecimal(amount()) + (unit_ == Unit::Percent ? "%" : "ep");
}

std::string Duration::label() const {
    if (unit_ == Unit::Percent) {
        return exactDecimal(amount()) + " %";
    }
    return cat(unit_ == Unit::Steps && numerator_ >= 10'000 ? grouped(numerator_) : exactDecimal(amount()),
               unit_ == Unit::Epochs ? " epoch" : " step", amount() == 1 ? "" : "s");
}

Step Duration::steps(const Timeline& timeline, const std::string& path) const {
    __extension__ using Wide = __int128;
    Wide top = numerator_;
    Wide bottom = denominator_;
    if (unit_ == Unit::Percent) {
        top *= timeline.steps;
        bottom *= 100;
    } else if (unit_ == Unit::Epochs) {
        if (!timeline.stepsPerEpoch) {
            throw InputError(path, cat(label(), " has no length in steps; give data or steps_per_epoch"));
        }
        top *= *timeline.stepsPerEpoch;
    }
    return static_cast<Step>(std::min(top / bottom, static_cast<Wide>(limits::wholeNumber)));
}

} // namespace lrlab
