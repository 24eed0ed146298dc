#include "core/engine/dataset.h"

#include "core/base/input_error.h"
#include "core/base/random.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>

#include <numeric>
#include <span>

namespace lrlab {
namespace {

/// Rows are [channel][value]: an image has few channels, and each column of a table is one.
struct RowLayout {
    std::size_t channels;
    std::size_t values;
};

struct Moments {
    double mean = 0;
    double deviation = 1;
};

template <class Raw> std::vector<Moments> momentsOf(const std::vector<Raw>& inputs, RowLayout row) {
    // Sums of bytes are exact in integers, and vectorise.
    using Sum = std::conditional_t<std::is_integral_v<Raw>, std::uint64_t, double>;
    std::vector<std::array<Sum, 2>> sums(row.channels);
    for (std::size_t run = 0; run * row.values < inputs.size(); ++run) {
        Sum sum = 0;
        Sum squares = 0;
        for (const Raw value : std::span(inputs).subspan(run * row.values, row.values)) {
            sum += value;
            squares += static_cast<Sum>(value * value);
        }
        sums[run % row.channels][0] += sum;
        sums[run % row.channels][1] += squares;
    }
    const double count = static_cast<double>(inputs.size()) / static_cast<double>(row.channels);
    std::vector<Moments> moments;
    for (const auto& [sum, squares] : sums) {
        const double mean = static_cast<double>(sum) / count;
        const double variance = static_cast<double>(squares) / count - mean * mean;
        moments.push_back({mean, variance > 0 ? std::sqrt(variance) : 1});
    }
    return moments;
}

Batch standardised(const Rows& rows, const std::vector<Moments>& moments, Shape shape, RowLayout row,
                   c10::Device device) {
    shape.insert(shape.begin(), std::ssize(rows.labels));
    const at::Tensor inputs = at::empty(shape, at::kFloat);
    auto* out = inputs.data_ptr<float>();
    std::visit(
        [&](const auto& raw) {
            if (std::ssize(raw) != inputs.numel()) {
                throw InputError("data", "the files changed while they were read");
            }
            for (std::size_t run = 0; run * row.values < raw.size(); ++run) {
                const auto mean = static_cast<float>(moments[run % row.channels].mean);
                const auto scale = static_cast<float>(1 / moments[run % row.channels].deviation);
                for (const auto value : std::span(raw).subspan(run * row.values, row.values)) {
                    *out++ = (static_cast<float>(value) - mean) * scale;
                }
            }
        },
        rows.inputs);
    return {inputs.to(device), at::tensor(rows.labels, at::kLong).to(device)};
}

} // namespace

Dataset loadDataset(const Spec& data, const DataInfo& info, c10::Device device) {
    const LoadedData loaded = under("data", [&] { return dataSource(data).load(data); });
    if (std::ssize(loaded.training.labels) != info.trainingRows) {
        throw InputError("data", cat("expected ", counted(info.trainingRows, "training row"), ", got ",
                                     loaded.training.labels.size()));
    }
    const auto channels = static_cast<std::size_t>(info.input.front());
    const RowLayout row{channels, static_cast<std::size_t>(TensorInfo{"", info.input}.size()) / channels};
    const auto moments =
        std::visit([&](const auto& raw) { return momentsOf(raw, row); }, loaded.training.inputs);
    return {standardised(loaded.training, moments, info.input, row, device),
            standardised(loaded.validation, moments, info.input, row, device)};
}

BatchOrder::BatchOrder(const Task& task, const Spec& data, const DataInfo& info, Batch rows)
    : rows_(std::move(rows)), seed_(static_cast<std::uint64_t>(task.seed)), shuffle_(data.flag("shuffle")),
      accumulate_(task.accumulate), batchRows_(batchRows(data, info)),
      stepsPerEpoch_(stepsPerEpoch(data, info, task.accumulate)) {}

Batch BatchOrder::batch(Step step, std::int64_t part) {
    // A step that takes more batches than the data holds goes round again.
    const std::int64_t batches = rows_.labels.size(0) / batchRows_;
    const std::int64_t first = (step % stepsPerEpoch_ * accumulate_ + part) % batches * batchRows_;
    if (!shuffle_) {
        return {rows_.inputs.narrow(0, first, batchRows_), rows_.labels.narrow(0, first, batchRows_)};
    }
    if (epoch_ != step / stepsPerEpoch_) {
        epoch_ = step / stepsPerEpoch_;
        order_ = orderOf(epoch_);
    }
    const at::Tensor chosen = order_.narrow(0, first, batchRows_);
    return {rows_.inputs.index_select(0, chosen), rows_.labels.index_select(0, chosen)};
}

at::Tensor BatchOrder::orderOf(Step epoch) const {
    std::vector<std::int64_t> order(static_cast<std::size_t>(rows_.labels.size(0)));
    std::iota(order.begin(), order.end(), 0);
    Random random(seed_, "batch order", static_cast<std::uint64_t>(epoch));
    for (std::size_t left = order.size(); left > 1; --left) {
        std::swap(order[left - 1], order[random.below(left)]);
    }
    return at::tensor(order, at::kLong).to(rows_.labels.device());
}

} // namespace lrlab
