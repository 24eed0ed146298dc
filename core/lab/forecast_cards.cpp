#include "core/lab/forecast_cards.h"

#include "core/analysis/seed_results.h"

namespace lrlab {
namespace {

bool isOfValidation(const RunResult& result) {
    return result.forecast ? result.forecast->isValidated : result.has(metric::validationLoss);
}

} // namespace

int pinForecast(RunList& runs, const RunResult& forecast) {
    const auto kept = std::make_shared<RunResult>(forecast);
    kept->id = newRunId();
    runs.add({{kept, runs.design()}, {.pinned = true}});
    return std::ranges::find(runs, kept, &RunEntry::result)->number;
}

std::optional<Estimate> endOf(const RunEntry& entry) {
    if (entry.result->forecast) {
        return lastEstimateOf(*entry.result);
    }
    const Spread loss = resultsOf(entry.seeds()).loss;
    return loss.count == 0 ? std::nullopt : std::optional(Estimate{loss.mean});
}

std::string forecastVerdictOn(const RunEntry& first, const RunEntry& second) {
    const std::optional<Estimate> lower = endOf(first);
    const std::optional<Estimate> higher = endOf(second);
    if (!lower || !higher) {
        return cat("#", second.number, " has no final loss to hold the forecast against.");
    }
    if (isOfValidation(*first.result) != isOfValidation(*second.result)) {
        return "One of these has a validation loss and the other a training loss, so they do not compare.";
    }
    const Estimate gap{higher->value - lower->value, std::max(lower->reach, higher->reach)};
    return cat("#", first.number, first.result->forecast ? " is forecast to end " : " ended ",
               gapText(gap.value, 2), " below ", second.result->forecast ? "the forecast #" : "#",
               second.number, ", which is ", gap.isClear() ? "beyond" : "within", " the band of ",
               gapText(gap.reach, 2), ".");
}

std::string forecastEffectText(const RunList& runs, const Predictor& predictor, const RunResult& forecast) {
    std::string text = "forecast: " + forecastText(forecast);
    // Another decay is taken to be the logs' too, and so makes another fit.
    const auto decayOf = [](const Plan& plan) { return regimeOf(plan).decay.peak(); };
    const auto pinned = std::ranges::find_if(runs, [&](const RunEntry& entry) {
        return entry.visible && entry.result->forecast && entry.design &&
               decayOf(*entry.design) == decayOf(*runs.design());
    });
    if (pinned == runs.end() || pinned->design->project == runs.design()->project) {
        return text;
    }
    const double change =
        lastEstimateOf(forecast).value - predictor.outlookOf(regimeOf(*pinned->design)).last().value;
    return cat(text, change < 0 ? ", −" : ", +", gapText(std::abs(change), 2), " from #", pinned->number);
}

} // namespace lrlab
