#include "core/engine/scores.h"

#include "core/results/metrics.h"

#include <cmath>

namespace lrlab {

event::Validation scoresOf(const ScoreSums& sums, const Dataset& data) {
    const Examples& examples = data.validation;
    const auto rows = static_cast<double>(sums.rows);
    if (examples.predicts() != Targets::Numbers) {
        const double count =
            rows * static_cast<double>(examples.predicts() == Targets::NextBytes ? examples.rowValues() : 1);
        // The largest of some NaNs is no prediction.
        return {.loss = sums.loss / count,
                .accuracy = std::isnan(sums.loss) ? sums.loss : sums.correct / count};
    }
    const auto outputs = static_cast<double>(sums.squares.size());
    double squares = 0;
    double sizes = 0;
    double explained = 0;
    for (std::size_t i = 0; i < sums.squares.size(); ++i) {
        const double unit = data.targetUnits[i];
        squares += unit * unit * sums.squares[i];
        sizes += unit * sums.sizes[i];
        explained += data.validationVariances[i] > 0
                         ? 1 - sums.squares[i] / rows / data.validationVariances[i]
                         : std::nan("");
    }
    return {.loss = sums.loss / rows / outputs,
            .accuracy = std::nan(""),
            .extras = {{std::string(metric::rootMeanSquare), std::sqrt(squares / rows / outputs)},
                       {std::string(metric::meanAbsolute), sizes / rows / outputs},
                       {std::string(metric::explained), explained / outputs}}};
}

void addAveraged(event::Validation& scores, const event::Validation& ofAverage) {
    scores.extras[metric::averaged(metric::validationLoss)] = ofAverage.loss;
    if (ofAverage.extras.empty()) {
        scores.extras[metric::averaged(metric::accuracy)] = ofAverage.accuracy;
    }
    for (const auto& [name, value] : ofAverage.extras) {
        scores.extras[metric::averaged(name)] = value;
    }
}

} // namespace lrlab
