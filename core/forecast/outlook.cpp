#include "core/forecast/outlook.h"

#include "core/analysis/seed_results.h"

namespace lrlab {

std::string Estimate::text() const { return cat(lossText(value), " ± ", gapText(reach, 2)); }

Estimate gainOver(const Outlook& base, const Outlook& other) {
    double doubt = std::max(base.ownDoubt, other.ownDoubt);
    for (std::size_t i = 0; i < base.sharedDoubts.size(); ++i) {
        doubt = std::hypot(doubt, base.sharedDoubts[i] - other.sharedDoubts[i]);
    }
    return {base.last().value - other.last().value, reachInDeviations * doubt};
}

std::shared_ptr<RunResult> resultOf(const Outlook& outlook) {
    auto result = std::make_shared<RunResult>();
    result->status = RunStatus::Finished;
    result->forecast = {outlook.isValidated, outlook.unseenFrom};
    for (std::size_t i = 0; const auto& [loss, reach] : outlook.losses) {
        const Step step = outlook.steps[i++];
        result->add(metric::forecast, step, loss);
        result->add(metric::forecastLow, step, std::max(outlook.least, loss - reach));
        result->add(metric::forecastHigh, step, loss + reach);
    }
    return result;
}

Estimate lastEstimateOf(const RunResult& forecast) {
    const double loss = forecast.series(metric::forecast).values().back();
    return {loss, forecast.series(metric::forecastHigh).values().back() - loss};
}

std::string forecastText(const RunResult& forecast) {
    return cat(forecast.forecast->isValidated ? "val loss ≈ " : "loss ≈ ", lastEstimateOf(forecast).text());
}

} // namespace lrlab
