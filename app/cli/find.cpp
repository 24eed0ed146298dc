#include "app/cli/session.h"
#include "core/analysis/fastai_rules.h"
#include "core/base/json.h"

#include <iostream>

namespace lrlab::cli {
namespace {

Json orNull(std::optional<double> value) { return value ? Json(*value) : Json(); }

} // namespace

void find(const std::string& file, const TrainingFlags& flags, const SweepOptions& options) {
    try {
        checkSweep(options);
    } catch (const InputError& error) {
        throw InputError("--" + error.field(), error.problem());
    }
    const PlanPtr plan = loadPlan(file, flags.seed);
    EngineSession session(flags);
    const Sweep sweep = concerning(file, [&] {
        RateFinder finder(*plan, session.sender(), options);
        session.conduct(finder);
        return finder.sweep();
    });
    const Suggestion suggestion = suggestPeak(sweep);
    const FastaiRules rules = fastaiRules(sweep);
    std::cout << jsonLine({{"suggestion", orNull(suggestion.peak)},
                           {"reason", suggestion.reason},
                           {"range", suggestion.peak ? Json{suggestion.low, suggestion.high} : Json()},
                           {"rules",
                            {{"minimum", orNull(rules.minimum)},
                             {"steep", orNull(rules.steep)},
                             {"valley", orNull(rules.valley)},
                             {"slide", orNull(rules.slide)}}},
                           {"steps_used", sweep.losses.size()},
                           {"device", session.device()}})
              << '\n';
}

} // namespace lrlab::cli
