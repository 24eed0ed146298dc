#include "core/engine/host/host_network.h"

#include "core/engine/host/architectures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lrlab {
namespace {

/// Enough rows for the products to run at full speed, and few enough to stay in the cache.
std::int64_t examplesInTurn(const RunState& run, std::int64_t places, int threads, bool training) {
    constexpr std::int64_t rowsOfThread = 256;
    const std::int64_t enough = threads * ((rowsOfThread + places - 1) / places);
    if (!training) {
        return std::clamp<std::int64_t>(static_cast<std::int64_t>(2e6 * threads / run.info.model.activations),
                                        1, enough);
    }
    // Batch norm needs all of a batch at once.
    return run.info.model.buffers.empty() ? enough : run.order->batchRows();
}

} // namespace

HostNetwork::HostNetwork(const RunState& run, int threads, bool training)
    : run_(run), examples_(training ? run.data->training : run.data->validation), threads_(threads),
      places_(examples_.predicts() == Targets::NextBytes ? run.info.data.input.front() : 1),
      examplesInTurn_(examplesInTurn(run, places_, threads, training)),
      drops_(run.setup.task.model.number("dropout") > 0),
      layers_(layersOf(run.setup.task.model, run.info.data.input, run.state, training)) {}

Matrix HostNetwork::forward(std::span<const std::int64_t> rows, const Turn& turn) {
    const Matrix inputs = inputs_.shaped(turn.examples * places_, examples_.rowValues() / places_);
    inShares(threads_, turn.examples, [&](const Share& share) {
        examples_.copyInputs(rows.subspan(share.first, share.end - share.first),
                             inputs.row(share.first * places_));
    });
    return layers_->forward(inputs, turn);
}

HostNetwork::Loss HostNetwork::lossOf(const Matrix& outputs, std::span<const std::int64_t> rows,
                                      float weight) {
    if (examples_.predicts() != Targets::Numbers) {
        labels_.resize(outputs.rows);
        examples_.copyLabels(rows, labels_.data());
        const double sum = crossEntropy_.sumOver(outputs, labels_, weight, threads_);
        return {sum, crossEntropy_.gradient()};
    }
    const auto count = static_cast<float>(outputs.columns);
    double sum = 0;
    float* output = outputs.data;
    for (const std::int64_t row : rows) {
        for (const float target : examples_.numbers(row)) {
            const float error = *output - target;
            sum += error * error;
            *output++ = error * (2 * weight / count);
        }
    }
    return {sum / count, outputs};
}

std::int64_t HostNetwork::countCorrect(const Matrix& outputs) const {
    std::int64_t correct = 0;
    for (std::int64_t row = 0; row < std::ssize(labels_); ++row) {
        correct +=
            std::max_element(outputs.row(row), outputs.row(row + 1)) == outputs.row(row) + labels_[row];
    }
    return correct;
}

std::optional<double> HostNetwork::computeGradient(BatchOrder& order, Step step, Clock::time_point deadline) {
    const std::int64_t parts = run_.setup.task.accumulate;
    const auto predictions = static_cast<float>(parts * order.batchRows() * places_);
    Turn turn{.key = drops_ ? dropoutKey(run_.setup.task.seed, step) : DropoutKey(), .threads = threads_};
    while (nextPart_ < parts) {
        turn.part = nextPart_++;
        const std::span<const std::int64_t> rows = order.batch(step, turn.part);
        for (turn.firstExample = 0; turn.firstExample < std::ssize(rows);
             turn.firstExample += turn.examples) {
            turn.examples = std::min(examplesInTurn_, std::ssize(rows) - turn.firstExample);
            const std::span<const std::int64_t> own = rows.subspan(turn.firstExample, turn.examples);
            const Loss loss = lossOf(forward(own, turn), own, 1 / predictions);
            layers_->backward(loss.gradient, turn, false);
            lossSum_ += loss.sum;
        }
        // Batch norm's statistics have moved by now, and a checkpoint must be of a whole step.
        if (nextPart_ < parts && run_.info.model.buffers.empty() && Clock::now() > deadline) {
            return std::nullopt;
        }
    }
    nextPart_ = 0;
    // A float, as autograd's is, so that both overflow alike.
    return static_cast<float>(std::exchange(lossSum_, 0)) / predictions;
}

void HostNetwork::addScores(ScoreSums& sums) {
    std::vector<std::int64_t> rows(std::min(examplesInTurn_, examples_.count() - sums.rows));
    std::iota(rows.begin(), rows.end(), sums.rows);
    sums.rows += std::ssize(rows);
    const Matrix outputs = forward(rows, {.examples = std::ssize(rows), .threads = threads_});
    if (examples_.predicts() != Targets::Numbers) {
        sums.loss += lossOf(outputs, rows, 0).sum;
        sums.correct += static_cast<double>(countCorrect(outputs));
        return;
    }
    sums.squares.resize(outputs.columns);
    sums.sizes.resize(outputs.columns);
    const float* output = outputs.data;
    for (const std::int64_t row : rows) {
        for (std::size_t i = 0; const float target : examples_.numbers(row)) {
            const float error = *output++ - target;
            sums.loss += error * error;
            sums.squares[i] += error * error;
            sums.sizes[i++] += std::abs(error);
        }
    }
}

} // namespace lrlab
