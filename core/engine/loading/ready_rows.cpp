#include "core/engine/loading/ready_rows.h"

#include "core/base/input_error.h"
#include "core/models/model_kind.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace lrlab {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Floats = std::vector<float>;

/// Rows are [channel][value]: an image has few channels, and each column of a table is one.
struct RowLayout {
    std::size_t channels;
    std::size_t values;

    /// Calls `visit(channel, its values)` for each channel of each row.
    template <class Inputs, class Visit> void forEach(Inputs& inputs, const Visit& visit) const {
        for (std::size_t first = 0; first < inputs.size();) {
            for (std::size_t channel = 0; channel < channels; ++channel, first += values) {
                visit(channel, std::span(inputs).subspan(first, values));
            }
        }
    }
};

struct Moments {
    double mean = 0;
    double variance = 0;
};

/// In one pass, since sums of bytes are exact in integers.
std::vector<Moments> momentsOf(const Bytes& inputs, RowLayout row, double count) {
    std::vector<std::array<std::uint64_t, 2>> sums(row.channels);
    row.forEach(inputs, [&](std::size_t channel, std::span<const std::uint8_t> values) {
        std::uint64_t sum = 0;
        std::uint64_t squares = 0;
        for (const std::uint8_t value : values) {
            sum += value;
            squares += static_cast<std::uint64_t>(value * value);
        }
        sums[channel][0] += sum;
        sums[channel][1] += squares;
    });
    std::vector<Moments> moments;
    for (const auto& [sum, squares] : sums) {
        const double mean = static_cast<double>(sum) / count;
        moments.push_back({mean, static_cast<double>(squares) / count - mean * mean});
    }
    return moments;
}

/// In two passes, since a sum of squares would lose a small spread about a large mean.
std::vector<Moments> momentsOf(const Floats& inputs, RowLayout row, double count) {
    std::vector<Moments> moments(row.channels);
    row.forEach(inputs, [&](std::size_t channel, std::span<const float> values) {
        for (const float value : values) {
            moments[channel].mean += value;
        }
    });
    for (Moments& one : moments) {
        one.mean /= count;
    }
    row.forEach(inputs, [&](std::size_t channel, std::span<const float> values) {
        Moments& one = moments[channel];
        for (const float value : values) {
            one.variance += (value - one.mean) * (value - one.mean);
        }
    });
    for (Moments& one : moments) {
        one.variance /= count;
    }
    return moments;
}

Scaling scalingOf(Moments moments) {
    constexpr double largest = std::numeric_limits<float>::max();
    const double scale = moments.variance > 0 ? std::min(1 / std::sqrt(moments.variance), largest) : 1;
    // A float's mean lets a device scale raw inputs to the same bits, but cannot centre a column of 1e6 ± 1.
    const double rounded = static_cast<float>(moments.mean);
    return {std::abs(rounded - moments.mean) * scale < 1e-6 ? rounded : moments.mean,
            static_cast<float>(scale)};
}

/// The steps index by these sizes and classes without looking.
bool fits(const Rows& rows, std::int64_t count, const DataInfo& info) {
    const auto rowValues = static_cast<std::int64_t>(valueCount(info.input));
    const std::int64_t inputs = std::visit([](const auto& raw) { return std::ssize(raw); }, rows.inputs);
    switch (info.targets) {
    case Targets::Classes:
        return inputs == count * rowValues && std::ssize(rows.labels) == count &&
               std::ranges::all_of(rows.labels,
                                   [&](std::int64_t label) { return label >= 0 && label < info.classes; });
    case Targets::Numbers:
        return inputs == count * rowValues && std::ssize(rows.values) == count * info.classes;
    case Targets::NextBytes: return inputs == count * (rowValues + 1);
    }
    return false;
}

} // namespace

ReadyRows readRows(const Spec& data, const DataInfo& info, const Watch& watch) {
    ReadyRows ready{under("data", [&] { return dataSource(data).load(data, watch); }), {}};
    Rows& training = ready.rows.training;
    Rows& validation = ready.rows.validation;
    if (!fits(training, info.trainingRows, info) || !fits(validation, info.validationRows, info)) {
        throw InputError("data", "the files changed while they were read");
    }
    if (info.targets == Targets::NextBytes) {
        return ready;
    }
    const auto channels = static_cast<std::size_t>(info.input.front());
    const RowLayout row{channels, static_cast<std::size_t>(valueCount(info.input)) / channels};
    const double count = static_cast<double>(info.trainingRows) * static_cast<double>(row.values);
    std::ranges::transform(
        std::visit([&](const auto& raw) { return momentsOf(raw, row, count); }, training.inputs),
        std::back_inserter(ready.scalings), scalingOf);
    for (Rows* rows : {&training, &validation}) {
        if (auto* floats = std::get_if<Floats>(&rows->inputs)) {
            row.forEach(*floats, [&](std::size_t channel, std::span<float> values) {
                const Scaling by = ready.scalings[channel];
                for (float& value : values) {
                    value = static_cast<float>(value - by.mean) * by.scale;
                }
            });
        }
    }
    return ready;
}

} // namespace lrlab
