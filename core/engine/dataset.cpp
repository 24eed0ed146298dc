#include "core/engine/dataset.h"

#include "core/data/running_moments.h"
#include "core/engine/host/vector_loop.h"

#include <ATen/ops/from_blob.h>

namespace lrlab {
namespace {

/// A tensor that owns the vector's memory, with a first dimension of as many `row`s as that holds.
template <class Value> at::Tensor adopt(std::vector<Value> values, Shape row) {
    row.insert(row.begin(), std::ssize(values) / static_cast<std::int64_t>(valueCount(row)));
    const auto owned = std::make_shared<std::vector<Value>>(std::move(values));
    return at::from_blob(
        owned->data(), row, [owned](void*) {}, at::TensorOptions(c10::CppTypeToScalarType<Value>::value));
}

LRLAB_VECTOR_LOOP void standardise(const std::uint8_t* __restrict bytes, std::int64_t count, Scaling by,
                                   float* __restrict values) {
    const auto mean = static_cast<float>(by.mean);
    for (std::int64_t i = 0; i < count; ++i) {
        values[i] = (static_cast<float>(bytes[i]) - mean) * by.scale;
    }
}

Numbers variancesOf(const std::vector<float>& rows, std::size_t width) {
    std::vector<RunningMoments> moments(width);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        moments[i % width].add(rows[i]);
    }
    Numbers variances(width);
    std::ranges::transform(moments, variances.begin(),
                           [](const RunningMoments& one) { return one.deviation() * one.deviation(); });
    return variances;
}

} // namespace

Examples::Examples(Rows rows, const DataInfo& info, std::vector<Scaling> scalings, c10::Device device)
    : predicts_(info.targets), outputs_(info.classes),
      rowValues_(static_cast<std::int64_t>(valueCount(info.input))), scalings_(std::move(scalings)) {
    const auto adoptInputs = [&](const Shape& row) {
        return std::visit([&](auto& raw) { return adopt(std::move(raw), row); }, rows.inputs).to(device);
    };
    if (predicts_ == Targets::NextBytes) {
        targets_ = inputs_ = adoptInputs({rowValues_ + 1});
        hostInputs_ = inputs_.const_data_ptr<std::uint8_t>();
        return;
    }
    inputs_ = adoptInputs(info.input);
    hostInputs_ = static_cast<const std::uint8_t*>(inputs_.const_data_ptr());
    if (predicts_ == Targets::Classes) {
        targets_ = adopt(std::move(rows.labels), {}).to(device);
        hostLabels_ = targets_.const_data_ptr<std::int64_t>();
    } else {
        targets_ = adopt(std::move(rows.values), {info.classes}).to(device);
        hostNumbers_ = targets_.const_data_ptr<float>();
    }
    const auto broadcast = [&](auto field) {
        std::vector<float> values;
        values.reserve(scalings_.size());
        for (const Scaling& scaling : scalings_) {
            values.push_back(static_cast<float>(scaling.*field));
        }
        return adopt(std::move(values), Shape(info.input.size() - 1, 1)).to(device);
    };
    means_ = broadcast(&Scaling::mean);
    scales_ = broadcast(&Scaling::scale);
    inBytes_ = inputs_.scalar_type() == at::kByte;
}

at::Tensor Examples::inputs(const at::Tensor& rows) const {
    const at::Tensor chosen = inputs_.index_select(0, rows);
    if (predicts_ == Targets::NextBytes) {
        return chosen.narrow(1, 0, rowValues_).to(at::kLong);
    }
    return inBytes_ ? chosen.to(at::kFloat).sub_(means_).mul_(scales_) : chosen;
}

at::Tensor Examples::targets(const at::Tensor& rows) const {
    const at::Tensor chosen = targets_.index_select(0, rows);
    return predicts_ == Targets::NextBytes ? chosen.narrow(1, 1, rowValues_).to(at::kLong) : chosen;
}

void Examples::copyInputs(std::span<const std::int64_t> rows, float* values) const {
    for (std::size_t i = 0; i < rows.size(); ++i, values += rowValues_) {
        if (predicts_ == Targets::NextBytes) {
            std::copy_n(hostInputs_ + rows[i] * (rowValues_ + 1), rowValues_, values);
            continue;
        }
        if (constexpr std::size_t ahead = 4; i + ahead < rows.size()) {
            prefetch(rows[i + ahead]);
        }
        const std::int64_t first = rows[i] * rowValues_;
        if (!inBytes_) {
            std::memcpy(values, hostInputs_ + first * sizeof(float), rowValues_ * sizeof(float));
            continue;
        }
        const std::int64_t run = rowValues_ / std::ssize(scalings_);
        for (std::int64_t channel = 0; channel < std::ssize(scalings_); ++channel) {
            standardise(hostInputs_ + first + channel * run, run, scalings_[channel], values + channel * run);
        }
    }
}

void Examples::copyLabels(std::span<const std::int64_t> rows, std::int64_t* labels) const {
    for (const std::int64_t row : rows) {
        if (predicts_ == Targets::NextBytes) {
            labels = std::copy_n(hostInputs_ + row * (rowValues_ + 1) + 1, rowValues_, labels);
        } else {
            *labels++ = hostLabels_[row];
        }
    }
}

void Examples::prefetch(std::int64_t row) const {
    constexpr std::size_t cacheLine = 64;
    const std::size_t bytes = rowValues_ * (inBytes_ ? 1 : sizeof(float));
    for (std::size_t offset = 0; offset < bytes; offset += cacheLine) {
        __builtin_prefetch(hostInputs_ + row * bytes + offset);
    }
}

Dataset::Dataset(ReadyRows ready, const DataInfo& info, c10::Device device)
    : targetUnits(ready.rows.targetUnits),
      validationVariances(variancesOf(ready.rows.validation.values, targetUnits.size())),
      training(std::move(ready.rows.training), info, ready.scalings, device),
      validation(std::move(ready.rows.validation), info, ready.scalings, device) {}

} // namespace lrlab
