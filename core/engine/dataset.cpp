#include "core/engine/dataset.h"

#include "core/base/input_error.h"
#include "core/engine/host/vector_loop.h"

#include <ATen/ops/tensor.h>

#include <cmath>
#include <span>

namespace lrlab {
namespace {

/// Rows are [channel][value]: an image has few channels, and each column of a table is one.
struct RowLayout {
    std::size_t channels;
    std::size_t values;
};

template <class Raw>
std::vector<Examples::Scaling> scalingsOf(const std::vector<Raw>& inputs, RowLayout row) {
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
    std::vector<Examples::Scaling> scalings;
    for (const auto& [sum, squares] : sums) {
        const double mean = static_cast<double>(sum) / count;
        const double variance = static_cast<double>(squares) / count - mean * mean;
        scalings.push_back(
            {static_cast<float>(mean), static_cast<float>(variance > 0 ? 1 / std::sqrt(variance) : 1)});
    }
    return scalings;
}

LRLAB_VECTOR_LOOP void standardise(const std::uint8_t* __restrict bytes, std::int64_t count,
                                   Examples::Scaling by, float* __restrict values) {
    for (std::int64_t i = 0; i < count; ++i) {
        values[i] = (static_cast<float>(bytes[i]) - by.mean) * by.scale;
    }
}

} // namespace

Examples::Examples(const Rows& rows, const Shape& shape, std::vector<Scaling> scalings, c10::Device device)
    : inputs_(std::visit([](const auto& raw) { return at::tensor(at::ArrayRef(raw)); }, rows.inputs)),
      labels_(at::tensor(rows.labels, at::kLong).to(device)), scalings_(std::move(scalings)),
      rowValues_(static_cast<std::int64_t>(TensorInfo{"", shape}.size())),
      inBytes_(inputs_.scalar_type() == at::kByte && device.is_cpu()) {
    if (inputs_.numel() != count() * rowValues_) {
        throw InputError("data", "the files changed while they were read");
    }
    Shape whole = shape;
    whole.insert(whole.begin(), count());
    inputs_ = inputs_.view(whole).to(device);
    Shape perChannel(shape.size(), 1);
    perChannel.front() = shape.front();
    const auto broadcast = [&](float Scaling::* field) {
        std::vector<float> values;
        values.reserve(scalings_.size());
        for (const Scaling& scaling : scalings_) {
            values.push_back(scaling.*field);
        }
        return at::tensor(values).view(perChannel).to(device);
    };
    means_ = broadcast(&Scaling::mean);
    scales_ = broadcast(&Scaling::scale);
    if (!inBytes_) {
        inputs_ = inputs_.to(at::kFloat).sub_(means_).mul_(scales_);
    }
    if (device.is_cpu()) {
        hostInputs_ = static_cast<const std::uint8_t*>(inputs_.const_data_ptr());
        hostLabels_ = labels_.const_data_ptr<std::int64_t>();
    }
}

at::Tensor Examples::inputs(const at::Tensor& rows) const {
    const at::Tensor chosen = inputs_.index_select(0, rows);
    return inBytes_ ? chosen.to(at::kFloat).sub_(means_).mul_(scales_) : chosen;
}

void Examples::copyRow(std::int64_t row, float* standardised) const {
    if (!inBytes_) {
        std::memcpy(standardised, hostInputs_ + row * rowValues_ * sizeof(float), rowValues_ * sizeof(float));
        return;
    }
    const std::int64_t run = rowValues_ / std::ssize(scalings_);
    for (std::int64_t channel = 0; channel < std::ssize(scalings_); ++channel) {
        standardise(hostInputs_ + row * rowValues_ + channel * run, run, scalings_[channel],
                    standardised + channel * run);
    }
}

void Examples::prefetch(std::int64_t row) const {
    constexpr std::size_t cacheLine = 64;
    const std::size_t bytes = rowValues_ * (inBytes_ ? 1 : sizeof(float));
    for (std::size_t offset = 0; offset < bytes; offset += cacheLine) {
        __builtin_prefetch(hostInputs_ + row * bytes + offset);
    }
    __builtin_prefetch(hostLabels_ + row);
}

Dataset loadDataset(const Spec& data, const DataInfo& info, c10::Device device) {
    const LoadedData loaded = under("data", [&] { return dataSource(data).load(data, unwatched); });
    if (std::ssize(loaded.training.labels) != info.trainingRows) {
        throw InputError("data", cat("expected ", counted(info.trainingRows, "training row"), ", got ",
                                     loaded.training.labels.size()));
    }
    const auto channels = static_cast<std::size_t>(info.input.front());
    const RowLayout row{channels, static_cast<std::size_t>(TensorInfo{"", info.input}.size()) / channels};
    const auto scalings =
        std::visit([&](const auto& raw) { return scalingsOf(raw, row); }, loaded.training.inputs);
    return {{loaded.training, info.input, scalings, device},
            {loaded.validation, info.input, scalings, device}};
}

} // namespace lrlab
