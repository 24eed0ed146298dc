#include "core/engine/host/host_network.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lrlab {
namespace {

/// Returns the loss and the likeliest class.
std::pair<double, std::int64_t> crossEntropy(const Matrix& logits, std::int64_t column, std::int64_t label,
                                             float weight) {
    const auto logit = [&](std::int64_t row) -> float& { return logits.row(row)[column]; };
    std::int64_t prediction = 0;
    float largest = logit(0);
    for (std::int64_t row = 1; row < logits.rows; ++row) {
        prediction = logit(row) > largest ? row : prediction;
        largest = std::max(largest, logit(row));
    }
    const float shortfall = largest - logit(label);
    float sum = 0;
    for (std::int64_t row = 0; row < logits.rows; ++row) {
        sum += logit(row) = std::exp(logit(row) - largest);
    }
    for (std::int64_t row = 0; row < logits.rows; ++row) {
        logit(row) = (logit(row) / sum - static_cast<float>(row == label)) * weight;
    }
    return {shortfall + std::log(sum), prediction};
}

double meanSquaredError(const Matrix& outputs, std::int64_t column, std::span<const float> targets,
                        float weight) {
    const auto count = static_cast<float>(outputs.rows);
    float sum = 0;
    for (std::int64_t row = 0; row < outputs.rows; ++row) {
        const float error = outputs.row(row)[column] - targets[row];
        sum += error * error;
        outputs.row(row)[column] = error * (2 * weight / count);
    }
    return sum / count;
}

} // namespace

HostNetwork::HostNetwork(const ModelState& state, Examples examples, std::int64_t batchRows, int threads,
                         bool training)
    : examples_(std::move(examples)), dense_(state, batchRows) {
    const at::IntArrayRef shape = examples_.rowShape();
    for (const ConvTensors& tensors : convBlocksOf(state)) {
        const ImageSize input =
            blocks_.empty() ? ImageSize{shape[1], shape[2], shape[0]} : blocks_.back().outputSize();
        const ImageSize output =
            blocks_.emplace_back(tensors, input, batchRows, threads, training).outputSize();
        image_.resize(std::max<std::size_t>({image_.size(), static_cast<std::size_t>(input.values()),
                                             static_cast<std::size_t>(output.values())}));
    }
}

const Matrix& HostNetwork::forward(std::span<const std::int64_t> rows) {
    const Matrix& features = dense_.input();
    const at::IntArrayRef shape = examples_.rowShape();
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
        if (constexpr std::int64_t ahead = 2; i + ahead < std::ssize(rows)) {
            examples_.prefetch(rows[i + ahead]);
        }
        examples_.copyRow(rows[i], blocks_.empty() ? features.row(i) : image_.data());
        for (std::int64_t y = 0; !blocks_.empty() && y < shape[1]; ++y) {
            transpose(&image_[y * shape[2]], shape[1] * shape[2],
                      blocks_.front().input(i) + y * blocks_.front().inputRowStride(), shape[0], shape[0],
                      shape[2]);
        }
    }
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
        ConvBlock& block = blocks_[b];
        const ImageSize size = block.outputSize();
        block.forward();
        for (std::int64_t i = 0; i < features.rows; ++i) {
            if (b + 1 < blocks_.size()) {
                block.writeOutput(i, blocks_[b + 1].input(i), blocks_[b + 1].inputRowStride());
                continue;
            }
            // PyTorch flattens channel by channel.
            block.writeOutput(i, image_.data(), size.rowValues());
            transpose(image_.data(), size.channels, features.row(i), size.pixels(), size.pixels(),
                      block.channels());
        }
    }
    return dense_.forward();
}

void HostNetwork::backward(bool adds) {
    const std::int64_t lowest = std::ranges::find_if(blocks_, &ConvBlock::trains) - blocks_.begin();
    dense_.backward(adds, lowest < std::ssize(blocks_));
    if (lowest == std::ssize(blocks_)) {
        return;
    }
    const ConvBlock& top = blocks_.back();
    const ImageSize size = top.outputSize();
    for (std::int64_t i = 0; i < dense_.input().rows; ++i) {
        transpose(dense_.input().row(i), size.pixels(), top.outputGradient(i), size.channels, top.channels(),
                  size.pixels());
    }
    for (std::int64_t b = std::ssize(blocks_) - 1; b >= lowest; --b) {
        blocks_[b].backward(adds, b > lowest ? &blocks_[b - 1] : nullptr);
    }
}

HostNetwork::RowScore HostNetwork::scoreRow(const Matrix& outputs, std::int64_t column, std::int64_t row,
                                            float weight) const {
    if (examples_.predicts() == Targets::Numbers) {
        return {meanSquaredError(outputs, column, examples_.numbers(row), weight), std::nan("")};
    }
    const auto [loss, prediction] = crossEntropy(outputs, column, examples_.label(row), weight);
    return {loss, prediction == examples_.label(row) ? 1.0 : 0.0};
}

double HostNetwork::computeGradient(std::span<const std::int64_t> rows) {
    const std::int64_t batchRows = dense_.input().rows;
    const float weight = 1 / static_cast<float>(rows.size());
    double loss = 0;
    for (std::int64_t first = 0; first < std::ssize(rows); first += batchRows) {
        const Matrix& outputs = forward(rows.subspan(first, batchRows));
        for (std::int64_t i = 0; i < batchRows; ++i) {
            loss += scoreRow(outputs, i, rows[first + i], weight).loss;
        }
        backward(first > 0);
    }
    // A float, as autograd's is, so that both overflow alike.
    return static_cast<float>(loss) / static_cast<float>(rows.size());
}

Scores HostNetwork::score() {
    std::vector<std::int64_t> rows(dense_.input().rows);
    double loss = 0;
    double correct = 0;
    for (std::int64_t first = 0; first < examples_.count(); first += std::ssize(rows)) {
        rows.resize(std::min(std::ssize(rows), examples_.count() - first));
        std::iota(rows.begin(), rows.end(), first);
        const Matrix& outputs = forward(rows);
        for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
            const RowScore row = scoreRow(outputs, i, rows[i], 0);
            loss += row.loss;
            correct += row.correct;
        }
    }
    return Scores::of(loss, correct, examples_.count());
}

} // namespace lrlab
