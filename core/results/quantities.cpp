#include "core/results/quantities.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lrlab {
namespace {

constexpr std::string_view validationPrefix = "val_";

bool hasNumber(const Series& series) {
    return std::ranges::any_of(series.values(), [](double value) { return std::isfinite(value); });
}

/// It goes in the lane of the series that it is named after.
bool isOfAverage(const RunResult& result, std::string_view name) {
    return name.starts_with(validationPrefix) && name.ends_with(metric::averagedSuffix) &&
           result.has(name.substr(0, name.size() - metric::averagedSuffix.size()));
}

Quantity named(const std::string& name, const std::string& series, bool isUsual) {
    return {.name = name, .trained = series, .validated = cat(validationPrefix, series), .isUsual = isUsual};
}

} // namespace

Quantity lossQuantity() { return named("loss", std::string(metric::loss), true); }

std::vector<Quantity> quantitiesOf(const std::vector<ResultPtr>& results) {
    std::set<std::string, std::less<>> found;
    bool ofText = false;
    bool ofData = false;
    for (const ResultPtr& result : results) {
        for (const auto& [name, series] : result->allSeries()) {
            if (!isOfAverage(*result, name) && (!metric::isReserved(name) || name == metric::accuracy) &&
                hasNumber(series) && !result->forecast) {
                found.insert(name.substr(name.starts_with(validationPrefix) ? validationPrefix.size() : 0));
            }
        }
        const Plan* plan = result->plan.get();
        ofText |=
            plan && plan->taskInfo.data.targets == Targets::NextBytes && result->has(metric::validationLoss);
        ofData |= !plan || learnsFromData(plan->project.model);
    }
    std::vector<Quantity> known;
    if (ofText) {
        known.push_back({.name = "perplexity",
                         .validated = std::string(metric::validationLoss),
                         .shown = [](double loss) { return std::exp(loss); }});
    }
    for (const auto& [name, series] :
         {std::pair("RMSE", "rmse"), {"MAE", "mae"}, {"R²", "r2"}, {"accuracy", "accuracy"}}) {
        if (found.erase(series) > 0) {
            known.push_back(named(name, series, false));
        }
    }
    if (!known.empty() && known.back().name == "accuracy") {
        known.back().shown = [](double share) { return 100 * share; };
        known.back().unit = "%";
    }
    // What a script returns by name is what its author wants to see.
    std::vector<Quantity> all;
    all.reserve(known.size() + found.size());
    for (const std::string& name : found) {
        all.push_back(named(name, name, ofData && all.size() < 2));
    }
    if (!known.empty()) {
        known.front().isUsual = true;
    }
    all.insert(all.begin(), known.begin(), known.end());
    return all;
}

std::optional<double> finalValueOf(const Quantity& quantity, const RunResult& result) {
    if (!result.score()) {
        return std::nullopt;
    }
    if (const std::optional<double> last = result.finalValue(result.judged(quantity.validated));
        last && std::isfinite(*last)) {
        return quantity.shown(*last);
    }
    const Numbers& values = result.series(quantity.trained).values();
    double sum = 0;
    double count = 0;
    for (std::size_t i = values.size() - std::min(values.size(), values.size() / 20 + 1); i < values.size();
         ++i) {
        sum += std::isfinite(values[i]) ? values[i] : 0;
        count += std::isfinite(values[i]) ? 1 : 0;
    }
    return count > 0 ? std::optional(quantity.shown(sum / count)) : std::nullopt;
}

} // namespace lrlab
