#include "core/configs/batch_schedule.h"

#include "core/base/input_error.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace lrlab {
namespace {

/// Such as `250B`.
double countWithSuffix(const std::string& text) {
    const std::size_t suffix =
        text.empty() ? std::string::npos : std::string_view("KMBTkmbt").find(text.back());
    const bool hasSuffix = suffix != std::string::npos;
    const std::optional<double> number = parseNumber(text.substr(0, text.size() - (hasSuffix ? 1 : 0)));
    const double count =
        number.value_or(-1) * (hasSuffix ? std::pow(1000.0, static_cast<double>(suffix % 4 + 1)) : 1);
    if (count < 0 || count > limits::wholeNumber) {
        throw InputError("", "expected a count such as 768 or 250B, got " + quote(text));
    }
    return std::floor(count);
}

} // namespace

BatchSchedule BatchSchedule::rampedUp(const Numbers& flags, Step full) {
    const double increments = flags.size() == 3 ? (static_cast<double>(full) - flags[0]) / flags[1] : -1;
    if (increments < 0 || increments > 1e5 || increments != std::floor(increments) || flags[0] < 1 ||
        flags[2] > limits::wholeNumber) {
        throw InputError(
            "", "expected a first size, an increment that leads from it to the global batch, and samples");
    }
    BatchSchedule batches(static_cast<Step>(flags[0]));
    for (int i = 1; i <= static_cast<int>(increments); ++i) {
        batches.growAt(i * (flags[2] / increments), static_cast<Step>(flags[0] + i * flags[1]));
    }
    batches.roundsUpUntil_ = flags[2];
    return batches;
}

BatchSchedule BatchSchedule::inSteps(const std::string& text, Step tokensPerSample) {
    std::map<double, Step> sizes;
    for (const std::string& entry : split(text, " ,")) {
        const Strings parts = split(entry, ":");
        if (parts.size() != 2 || countWithSuffix(parts[1]) < 1) {
            throw InputError("", "expected THRESHOLD:SIZE, got " + quote(entry));
        }
        sizes[std::floor(countWithSuffix(parts[0]) / static_cast<double>(tokensPerSample))] =
            static_cast<Step>(countWithSuffix(parts[1]));
    }
    if (!sizes.contains(0)) {
        throw InputError("", "expected a size from the threshold 0");
    }
    BatchSchedule batches(sizes.at(0));
    for (const auto& [samples, size] : sizes) {
        batches.growAt(samples, size);
    }
    batches.roundsUpUntil_ = INFINITY;
    return batches;
}

void BatchSchedule::growAt(double samples, Step size) {
    const Stage last = stages_.back();
    const double steps = std::ceil((samples - last.samples) / static_cast<double>(last.size));
    if (steps <= 0) {
        stages_.back().size = size;
    } else {
        stages_.push_back({last.step + static_cast<Step>(steps),
                           last.samples + steps * static_cast<double>(last.size), size});
    }
}

double BatchSchedule::samplesBefore(Step step) const {
    const Stage& stage = std::ranges::upper_bound(stages_, step, {}, &Stage::step)[-1];
    return stage.samples + static_cast<double>(step - stage.step) * static_cast<double>(stage.size);
}

std::string BatchSchedule::formula() const {
    constexpr std::size_t mostStages = 10;
    std::string text;
    for (std::size_t i = 0; i < stages_.size() && stages_.size() <= mostStages; ++i) {
        const auto& [step, samples, size] = stages_[i];
        text += cat(i + 1 < stages_.size() ? cat("t < ", stages_[i + 1].step, " ? ") : "", samples,
                    " + (t - ", step, ") * ", size, i + 1 < stages_.size() ? " : " : "");
    }
    return text.empty() ? text : "(" + text + ")";
}

Step BatchSchedule::stepsFor(Step samples) const {
    const auto wanted = static_cast<double>(samples);
    const Stage& stage = std::ranges::upper_bound(stages_, wanted, {}, &Stage::samples)[-1];
    const double steps = (wanted - stage.samples) / static_cast<double>(stage.size);
    if (std::isinf(roundsUpUntil_)) {
        return stage.step + static_cast<Step>(std::ceil(steps));
    }
    const Step whole = stage.step + static_cast<Step>(steps);
    return roundsUpUntil_ > 0 && samplesBefore(whole) <= roundsUpUntil_ ? whole + 1 : whole;
}

} // namespace lrlab
